"""Commands that Footfall prints, quoted so that they can be pasted into a shell."""

from shlex import quote


def for_shell(text: str) -> str:
    """Double quotes where they are safe, since every shell knows them."""
    return f'"{text}"' if " " in text and not set(text) & set('"$`\\!') else quote(text)
