"""Reading the files that maps come in: Universal VTT exports, text maps and pictures."""
