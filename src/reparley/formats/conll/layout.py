"""Which column of a CoNLL file is which, and the reading of one sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice
from typing import NamedTuple

from reparley.dialogue.limits import TURN_LENGTH
from reparley.dialogue.model import Turn
from reparley.formats.utterances import tags

NAME = "conll"
COMMENT = re.compile(r"#\s*([\w-]+)\s*[=:]\s?(.*)")
"""Its key and its value."""
ID_KEYS = ("id", "sent_id")

_DOCUMENT = "-DOCSTART-"
_HASHTAG = re.compile(r"#\S*\t")
"""A row that looks like a comment. It tells the layout only where there is no other."""
_MOST = 0.9
"""The share of a column that must be tags, so that a mistyped one is reported by its line."""


class Layout(NamedTuple):
    """Columns are counted from 0. The defaults are for corpora from other formats."""

    separator: str = "\t"
    width: int = 2
    token: int = 0
    tag: int = 1
    numbered: bool = False
    """The first column counts the tokens."""
    intent: int | None = None
    scheme: tags.Scheme = "IOB2"


class Sentence(NamedTuple):
    """The lines between two blank ones, as read."""

    turn: Turn
    id: str
    comments: list[str]
    cells: list[str]
    width: int

    @property
    def rows(self) -> list[list[str]]:
        return [self.cells[at : at + self.width] for at in range(0, len(self.cells), self.width)]


class LineError(ValueError):
    """A line that does not fit the others."""

    def __init__(self, problem: str, line: str) -> None:
        super().__init__(problem, line)
        self.problem, self.line = problem, line


def blocks(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each run of lines that are not blank, and the number of its first. One that is beyond the limit is cut."""
    number = 1
    for filled, run in groupby(map(str.rstrip, lines), bool):
        if filled:
            yield number, (block := list(islice(run, TURN_LENGTH + 1)))
            number += len(block)
        else:
            number += sum(1 for _ in run)


def detect(sample: list[list[str]]) -> Layout | None:
    """The layout of some sentences. Of several columns of tags, as in CoNLL-2003, the last is the entities'."""
    sentences = _rows(sample, lambda line: not line.startswith(("#", _DOCUMENT))) or _rows(sample, _HASHTAG.match)
    lines = [line for sentence in sentences for line in sentence]
    if not lines:
        return None
    separator = "\t" if sum("\t" in line for line in lines) > len(lines) / 2 else " "
    tables = [[_cells(line, separator) for line in rows] for rows in sentences]
    width = Counter(map(len, chain.from_iterable(tables))).most_common(1)[0][0]
    tables = [[row for row in table if len(row) == width] for table in tables]
    columns = list(zip(*chain.from_iterable(tables), strict=True))
    numbered = width > 2 and all(map(str.isdigit, columns[0]))
    token = int(numbered)
    tagged = [at for at in range(token + 1, width) if _holds_tags(columns[at])]
    if not tagged or len(columns[0]) < len(lines) / 2:
        return None
    constant = (
        at
        for at in sorted({*range(token + 1, width)} - {*tagged})
        if all(cell[:1].isalpha() for cell in {*columns[at]}) and len(columns[at]) > len(tables)
        if all(len({row[at] for row in table}) <= 1 for table in tables)
    )
    scheme = tags.scheme_of([row[tagged[-1]] for row in table] for table in tables)
    return Layout(separator, width, token, tagged[-1], numbered, next(constant, None), scheme)


def read_sentence(block: list[str], layout: Layout) -> Sentence | None:
    """None for a block without tokens. The text is the `# text` comment if the tokens were cut from that."""
    separator, width, token, tag, _, intent_at, _ = layout
    first, told = 0, {}
    for line in block:
        if line[0] not in "#-" or not _is_comment(line, layout):
            break
        first += 1
        if found := COMMENT.match(line):
            told[found[1].lower()] = found[2]
    if not (lines := block[first:]):
        return None
    cells = _cells(separator.join(lines), separator)
    intent = told.get("intent", "").strip() or ("" if intent_at is None else cells[intent_at % len(cells)])
    tokens, tagged = cells[token::width], " ".join(cells[tag::width])
    try:
        if len(cells) != width * len(lines):
            raise tags.TagError
        turn = tags.aligned(told.get("text", ""), tokens, tagged, intent)
        if "" in tokens and (not any(tokens) or any(span.start == span.end for span in turn.spans)):
            raise tags.TagError
    except tags.TagError:
        raise next(_misfits(lines, layout)) from None
    return Sentence(turn, (told.get("id") or told.get("sent_id", "")).strip(), block[:first], cells, width)


def _rows(sample: list[list[str]], is_row: Callable[[str], object]) -> list[list[str]]:
    return [rows for block in sample if (rows := list(filter(is_row, block)))]


def _misfits(lines: list[str], layout: Layout) -> Iterator[LineError]:
    for line in lines:
        if (count := len(row := _cells(line, layout.separator))) != layout.width:
            yield LineError(f"the line has {count} column{'s' * (count > 1)}, and others have {layout.width}", line)
        elif not _is_tag(row[layout.tag].strip()):
            yield LineError(f"{row[layout.tag]!r} is not a tag, such as O, B-city or I-city", line)
        elif not row[layout.token] and row[layout.tag].strip() != "O":
            yield LineError(f"the tag {row[layout.tag]} has no token", line)
    yield LineError("the sentence has no token", lines[0])


def _cells(line: str, separator: str) -> list[str]:
    return line.split("\t" if separator == "\t" else None)


def _holds_tags(column: tuple[str, ...]) -> bool:
    return sum(count for cell, count in Counter(column).items() if _is_tag(cell)) >= _MOST * len(column)


def _is_tag(cell: str) -> bool:
    return tags.TAG.fullmatch(cell) is not None


def _is_comment(line: str, layout: Layout) -> bool:
    """A hashtag is a token."""
    if line[0] != "#":
        return line.startswith(_DOCUMENT)
    if layout.numbered:
        return True
    cells = _cells(line, layout.separator)
    return len(cells) != layout.width or not _is_tag(cells[layout.tag]) or cells[1] == "="
