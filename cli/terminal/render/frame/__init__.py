"""The board and the story in a fixed number of rows and columns, for the table screen and `status --watch`."""
