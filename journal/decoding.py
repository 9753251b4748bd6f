"""Reading JSON that Footfall may not have written."""

from msgspec import DecodeError

JSON_ERRORS = (DecodeError, RecursionError, UnicodeDecodeError)
"""Every exception that msgspec raises for bad JSON. Deep nesting gives `RecursionError`, even in a skipped field."""
