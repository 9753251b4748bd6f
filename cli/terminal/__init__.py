"""What is drawn in a terminal: the reports that commands print, and the table screen."""
