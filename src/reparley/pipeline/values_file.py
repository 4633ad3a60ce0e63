"""Reads the user's own values (`--values`) from a file or a mapping, and checks them against the corpus."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from reparley.dialogue.identity import identify
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import NUMERIC, Kind
from reparley.dialogue.limits import TOO_DEEP, VALUE_LENGTH
from reparley.dialogue.model import Row
from reparley.dialogue.spoken.numbers import read_number
from reparley.dialogue.spoken.times import clock, read_time
from reparley.dialogue.tools import SPOKEN, leaves
from reparley.dialogue.words import fold, parts
from reparley.errors import InputError, unknown

_MODEL = re.compile(r"[a-z]?[A-Z]\w*[ -]?\d")
_FIGURE = re.compile(r"[\d.]+")
_CURRENCY = re.compile(r"[$€£¥ ]|USD|EUR|GBP")
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(\d{1,3}(?:[. ]\d{3})+|\d+),(\d\d?)(?![\d,.])")

Line = tuple[str, dict[str, object]]
"""Where a row stands in the file, and its cells by `slot` or `domain.slot`."""


def read_values(source: str | PathLike[str] | Mapping[str, Any], inventory: Inventory) -> dict[str, list[Row]]:
    """By domain, the rows given. A slot named without a domain stands for that slot in every domain."""
    reader = _Reader(Path("values" if isinstance(source, Mapping) else source), inventory)
    lines = reader.nested(source) if isinstance(source, Mapping) else reader.lines()
    rows: dict[str, list[Row]] = {}
    for place, cells in lines:
        for domain, row in reader.rows(place, cells):
            rows.setdefault(domain, []).append(row)
    if not rows:
        raise InputError(reader.path, "there is no value in it")
    return rows


class _Reader:
    def __init__(self, path: Path, inventory: Inventory) -> None:
        self.path, self.inventory = path, inventory
        declared = [(domain, slot) for domain, service in inventory.schema.items() for slot in service.slots]
        cells = [(d, leaf) for d, rows in inventory.rows.items() for leaf in leaves([*rows.values()])]
        returned = [(domain, leaf.slot) for domain, leaf in cells]
        texts = [((domain, leaf.slot), str(leaf.value)) for domain, leaf in cells]
        texts += ((key, value) for key, pool in inventory.values.items() for value in pool)
        self._models = {key for key, text in texts if _MODEL.match(text) and inventory.kind(*key) is Kind.NUMBER}
        """Slots whose values have a number in them and are no numbers: `BS-9054`, "Pixel 8"."""
        worded = {(domain, leaf.slot) for domain, leaf in cells if isinstance(leaf.value, str | bool)}
        self._figures = {(d, leaf.slot) for d, leaf in cells if isinstance(leaf.value, int | float)} - worded
        """The keys under which tools return numbers, and never text."""
        stored = [(d, slot) for d, rows in inventory.database.items() for row in rows for slot in row]
        named = [(one.domain, "name") for one in inventory.directory.subjects] if inventory.directory else []
        self.known = list(dict.fromkeys([*declared, *inventory.values, *returned, *stored, *named]))
        self.slots: dict[str, list[tuple[str, str]]] = {}
        for domain, slot in self.known:
            for name in dict.fromkeys((fold(slot), fold(f"{domain} {slot}"))):
                self.slots.setdefault(name, []).append((domain, slot))

    def lines(self) -> Iterator[Line]:
        suffix = self.path.suffix.lower()
        if suffix in (".yaml", ".yml"):
            from reparley.pipeline.yaml_file import YamlFile  # slow to import

            return self.nested(YamlFile(self.path).load(as_text=True))
        if suffix not in (".json", ".csv", ".tsv", ".txt"):
            raise InputError(self.path, "values come in a .json, .yaml, .csv, .tsv or .txt file")
        try:
            text = self.path.read_text("utf-8-sig")
            if suffix == ".json":
                return self.nested(json.loads(text, parse_float=str, parse_int=str))
            return iter(list(self.table(text)))
        except UnicodeDecodeError as error:
            raise InputError(self.path, "not UTF-8; save it as UTF-8", f"byte {error.start}") from None
        except json.JSONDecodeError as error:
            raise InputError(self.path, f"not valid JSON: {error.msg}", f"line {error.lineno}") from None
        except RecursionError:
            raise InputError(self.path, f"the JSON is {TOO_DEEP}") from None
        except (csv.Error, OSError) as error:
            raise InputError(self.path, f"cannot be read: {getattr(error, 'strerror', error)}") from None

    def nested(self, document: object, within: str = "") -> Iterator[Line]:
        """`slot: [values]`, `domain: {slot: [values]}`, `domain: [rows]` and `slot: [{value, spoken}]`, mixed."""
        if not isinstance(document, Mapping):
            raise InputError(
                self.path, "expected a slot's name and a list of its values, as in `city: [Oslo, Rome]`"
            )
        for key, content in document.items():
            name = f"{within}{key}"
            if isinstance(content, Mapping) and not within:
                yield from self.nested(content, f"{name}.")
                continue
            for number, item in enumerate(content if isinstance(content, list | tuple) else [content], 1):
                place = f"{name}, item {number}"
                if isinstance(item, Mapping) and item.keys() == {"value", SPOKEN}:
                    yield place, {name: item["value"], SPOKEN: item[SPOKEN]}
                elif isinstance(item, Mapping) and not within:
                    yield place, {k if k == SPOKEN else f"{name}.{k}": v for k, v in item.items()}
                else:
                    yield place, {name: item}

    def table(self, text: str) -> Iterator[Line]:
        """A header of slots over rows of values, or the columns `slot` and `value`. A title may come first."""
        for delimiter in ",;\t":
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            rows = [(f"line {reader.line_num}", row) for row in reader if "".join(row).strip()]
            for at, (_, header) in enumerate(rows[:5]):
                names = [fold(name) for name in header if name.strip() and fold(name) != SPOKEN]
                if (long := names == ["slot", "value"]) or (names and all(name in self.slots for name in names)):
                    yield from self._cells(header, rows[at + 1 :], long)
                    return
        for line in text.strip().splitlines()[:1]:
            for name in next(csv.reader([line], delimiter=max(",;\t", key=line.count))):
                if fold(name) != SPOKEN:
                    self._slots_named(name, "the header", " (the first line names the slots; drop other columns)")

    def _cells(self, header: list[str], rows: list[tuple[str, list[str]]], long: bool) -> Iterator[Line]:
        for place, row in rows:
            names = [*header, *[""] * len(row)]
            if any(cell.strip() and not name.strip() for name, cell in zip(names, row, strict=False)):
                raise InputError(
                    self.path, "a cell is under no slot; put quotes around a value with a comma", place
                )
            cells: dict[str, object] = {name: cell for name, cell in zip(names, row, strict=False) if name.strip()}
            spoken = {SPOKEN: cells.pop(next((name for name in cells if fold(name) == SPOKEN), SPOKEN), None)}
            yield place, ({str(next(iter(cells.values()))): [*cells.values(), ""][1]} if long else cells) | spoken

    def rows(self, place: str, cells: dict[str, object]) -> Iterator[tuple[str, Row]]:
        """A line as a row of each domain that has all its slots; if none has, each domain takes its own."""
        rows: dict[str, Row] = {}
        filled, spoken = 0, self._spoken(place, cells.pop(SPOKEN, None))
        for name, cell in cells.items():
            slots = self._slots_named(name, place)
            if isinstance(cell, Mapping | list):
                raise InputError(
                    self.path, f"a value of {name} is text or a number, not a list or a mapping", place
                )
            if cell is not None and (text := " ".join(str(cell).split())):
                filled += 1
                values = {key: self._canonical(*key, text) for key in slots}
                if all(value is None for value in values.values()):
                    raise InputError(self.path, self._complaint(*slots[0], text), place)
                for (domain, slot), value in values.items():
                    if value is not None:
                        rows.setdefault(domain, {})[slot] = value
        whole = {domain: row for domain, row in rows.items() if len(row) == filled}
        yield from ((domain, row | spoken) for domain, row in (whole or rows).items())

    def _spoken(self, place: str, cell: object) -> Row:
        """How people say the row's first value, where that is not as it is written."""
        if isinstance(cell, Mapping | list) or len(text := " ".join(str(cell or "").split())) > VALUE_LENGTH:
            raise InputError(self.path, f"`{SPOKEN}` is one phrase of at most {VALUE_LENGTH} characters", place)
        return {SPOKEN: text} if fold(text) else {}

    def _slots_named(self, name: str, place: str, hint: str = "") -> list[tuple[str, str]]:
        if fold(name) not in self.slots:
            names = [f"{domain}.{slot}" if "." in name else slot for domain, slot in self.known]
            if len(longer := sorted({known for known in names if fold(name) in parts(known)})) > 1:
                problem = f"unknown slot {name.strip()!r}; did you mean one of {', '.join(longer)}?"
                raise InputError(self.path, problem, place)
            raise InputError(self.path, unknown("slot", name.strip(), names) + hint, place)
        return self.slots[fold(name)]

    def _canonical(self, domain: str, slot: str, value: str) -> str | None:
        """A value as the slot's labels would hold it, or None if the slot cannot."""
        kind, declared = self.inventory.kind(domain, slot), self.inventory.declared(domain, slot)
        if len(value) > VALUE_LENGTH or not fold(value):
            return None
        if (domain, slot) in self._figures and not declared.closed:
            return _figure(value)
        kind = Kind.CODE if (domain, slot) in self._models else kind
        identity = identify(kind, _with_point(value) if kind in NUMERIC else value)
        if declared.closed:
            return next((allowed for allowed in declared.values if identify(kind, allowed) == identity), None)
        if kind is Kind.TIME:
            return clock(read_time(value)[0]) if read_time(value) else None
        if isinstance(identity, tuple):
            if not domain and not all(map(_FIGURE.fullmatch, self.inventory.values.get((domain, slot), ()))):
                return value  # The labels of utterances are the words themselves: "$50", "20 dollars".
            return f"{identity[0]:.2f}".removesuffix(".00")
        return None if isinstance(identity, str) and (kind in NUMERIC or kind is Kind.DATE) else value

    def _complaint(self, domain: str, slot: str, value: str) -> str:
        kind, declared = self.inventory.kind(domain, slot), self.inventory.declared(domain, slot)
        if len(value) > VALUE_LENGTH:
            return f"a value of {slot} has {len(value)} characters; the limit is {VALUE_LENGTH}"
        if declared.closed:
            return f"the schema has no such value: {unknown(f'value of {slot}', value, declared.values)}"
        forms = {Kind.TIME: "a time such as 17:30", Kind.DATE: "a date such as 2025-06-30"}
        is_number = kind in NUMERIC or (domain, slot) in self._figures
        return f"{slot} takes {forms.get(kind, 'a number' if is_number else 'words')}, not {value!r}"


def _figure(value: str) -> str | None:
    """The plain number in a spreadsheet's "$1,249.00" or "34,90 €"."""
    plain = _CURRENCY.sub("", _with_point(value))
    return None if read_number(plain.removeprefix("-")) is None else plain.replace(",", "")


def _with_point(value: str) -> str:
    """A comma before one or two last digits can only be a decimal one."""
    return _DECIMAL_COMMA.sub(lambda found: f"{re.sub('[. ]', '', found[1])}.{found[2]}", value)
