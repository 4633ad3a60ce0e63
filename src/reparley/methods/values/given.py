"""The user's own values (`--values`), looked up by the value of a dialogue that they could replace."""

from collections.abc import Mapping

from reparley.dialogue.model import Row
from reparley.methods.values.value import Value


class Given:
    """The user's rows, by the slots that they have a cell for."""

    def __init__(self, rows: Mapping[str, list[Row]]) -> None:
        self._rows: dict[tuple[str, str], list[Row]] = {}
        for domain, table in rows.items():
            for row in table:
                for slot in row:
                    self._rows.setdefault((domain, slot), []).append(row)

    def rows(self, value: Value) -> tuple[str, str, list[Row]]:
        """The first of a value's slots that the user gave values for, and the rows that have them."""
        return next(((*slot, self._rows[slot]) for slot in value.slots if slot in self._rows), ("", "", []))

    def pool(self, value: Value) -> list[str]:
        _, slot, rows = self.rows(value)
        return [row[slot] for row in rows]
