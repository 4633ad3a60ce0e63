"""Tables in Markdown."""

from collections.abc import Iterable, Sequence

Row = Sequence[str | float | None]


def table(columns: Sequence[str], rows: Iterable[Row]) -> str:
    head, *body = (f"| {' | '.join(map(cell, row))} |" for row in (columns, *rows))
    return "\n".join([head, "|---|" + "--:|" * (len(columns) - 1), *body])


def cell(value: str | float | None) -> str:
    """A count is shown in full, and a measurement to three digits."""
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, int) else value or ""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.{sum(rounded < limit for limit in (100, 10, 0.1))}f}"
