"""Reading JSON that Footfall may not have written."""

from msgspec import DecodeError

JSON_ERRORS = (DecodeError, RecursionError, UnicodeDecodeError)
"""All that msgspec raises for bad input. Deep nesting gives the second, even in a field that the decoder skips."""
