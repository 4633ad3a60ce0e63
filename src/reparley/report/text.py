"""Text that is safe to print, and small pieces of phrasing."""

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey: escapes, line breaks and changes of direction."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, singular: str, plural: str = "") -> str:
    """A number and its noun: "1 fault", "1,200 faults"."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
