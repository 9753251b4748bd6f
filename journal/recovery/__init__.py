"""Reading a damaged file."""
