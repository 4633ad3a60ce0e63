"""How long work says how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int], object]
"""Is told how much is done, and how much there is."""
OpenProgress = Callable[[int, int | None], object]
"""The same where the total may be unknown, as that of a download is if the server does not give it."""


def as_part(progress: Progress | None, before: int, total: int) -> Progress | None:
    """For one part of a longer work, of which `before` is done already."""
    return progress and (lambda done, _: progress(before + done, total))
