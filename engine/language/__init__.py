"""The table language: parsing a typed line into a command, reading short lines, and spelling a command as a line."""
