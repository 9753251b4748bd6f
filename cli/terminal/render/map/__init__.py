"""The battle map in characters."""
