"""The errors that a user can cause, and so can mend. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike


class ReparleyError(Exception):
    """Bad input or usage. The message says what is wrong and, where known, what to do."""


class InputError(ReparleyError):
    """A fault in a file, named by its path and a place inside it."""

    def __init__(self, path: str | PathLike[str], problem: str, place: str = "") -> None:
        super().__init__(path, problem, place)
        self.path, self.problem, self.place = path, problem, place

    def __str__(self) -> str:
        return ": ".join(filter(None, (str(self.path), self.place, self.problem)))


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Word the complaint about a name that is not among `known`, with the likeliest mend."""
    names = sorted(set(known))
    if close := get_close_matches(name, names, n=1) or get_close_matches(name.lower(), names, n=1):
        return f"unknown {what} {name!r}; did you mean {close[0]!r}?"
    listed = ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
    return f"unknown {what} {name!r}" + (f"; choose from {listed}" if names else "")


def invalid(error: Exception) -> tuple[str, str]:
    """What msgspec found wrong with a user's settings, in lower case; and where, as in `arms.best[0]`."""
    problem, _, place = str(error).replace("`", "").partition(" - at $.")
    return problem[:1].lower() + problem[1:], place
