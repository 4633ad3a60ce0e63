"""How long work says how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int], object]
"""Is told how much is done, and how much there is."""
