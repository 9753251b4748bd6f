"""The engine's structs as text for the terminal. Commands and the table screen share it."""
