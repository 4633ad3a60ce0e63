"""Which column of a table is which, and the reading of one row."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Act, Span, Speaker, Turn
from reparley.dialogue.words import fold
from reparley.formats.table.cells import Cells
from reparley.formats.utterances import marks, tags

NAME = "table"

_HEADINGS = {
    "text": "text utterance utt sentence example query message phrase trainingphrase userinput question input "
    "texts utterances sentences examples content transcript 文本 句子",
    "intent": "intent intentname intentlabel intents label labeltext labels category class 意图 标签",
    "dialogue": "dialogue dialogueid dialog dialogid conversation conversationid convid session sessionid chatid",
    "speaker": "speaker role sender author",
    "id": "id exampleid utteranceid uid",
    "split": "split partition",
}
"""Folded, and the likeliest first."""
_ANNOTATIONS = ("slots", "entities", "spans", "annotations", "annotutt", "slotlabels", "bio")
_SLOT = re.compile(r"(?:slot|entity)[_:. -]+(?!labels?$|tags?$)(.+)", re.IGNORECASE)
_SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys("user u usr customer client human caller".split(), "user"),
    **dict.fromkeys("system s sys assistant agent bot chatbot ai operator wizard helpdesk".split(), "system"),
}


class TableError(ValueError):
    """A header or a row that cannot be read."""


class Columns(NamedTuple):
    """Positions, counted from 0."""

    headings: list[str]
    text: int
    intent: int | None = None
    dialogue: int | None = None
    speaker: int | None = None
    id: int | None = None
    split: int | None = None
    tags: int | None = None
    """One tag for each word of the text."""
    slots: dict[str, int] = {}

    def read(self, cells: Cells) -> Turn:
        """A row of the header's width, as a turn."""
        text, extra = str(cells[self.text]).strip(), {NAME: cells}
        intent = "" if self.intent is None else str(cells[self.intent]).strip()
        if self.tags is not None:
            turn = tags.spaced(text.split(), cell_text(cells, self.tags), intent)
        else:
            turn = marks.read(text, intent, marks.SPARING_LINKS, extra)
            if self.speaker is None and not self.slots:
                return turn
        for slot, at in self.slots.items():
            if value := cell_text(cells, at):
                turn = _with_value(turn, slot, value)
        name = "user" if self.speaker is None else cell_text(cells, self.speaker)
        if (speaker := _SPEAKERS.get(name.lower())) is None:
            raise TableError(f"the speaker {name!r} is not known; write `user` or `system`")
        return replace(turn, speaker=speaker, extra=extra)


def cell_text(cells: Cells, at: int | None) -> str:
    return "" if at is None else str(cells[at]).strip()


def roles(header: Sequence[Any]) -> dict[str, int]:
    """The columns that a row would name, if it were the header."""
    names = [fold(str(cell)) for cell in header]
    found = {role: [name for name in known.split() if name in names] for role, known in _HEADINGS.items()}
    return {role: names.index(matches[0]) for role, matches in found.items() if matches}


def columns_of(header: Sequence[Any], sample: Sequence[Cells]) -> Columns:
    """A column holds a slot if it is headed `slot_NAME`, or if the texts speak most of its cells."""
    headings, named = [str(cell) for cell in header], roles(header)
    for role, at in named.items():
        if sum(fold(heading) == fold(headings[at]) for heading in headings) > 1:
            raise TableError(f"two columns are headed {headings[at].strip()!r}; keep one for the {role}")
    slots: dict[str, int] = {}
    tagged = None
    for at, heading in enumerate(map(str.strip, headings)):
        if at in named.values():
            continue
        pairs = [(str(row[named["text"]]), value) for row in sample if (value := cell_text(row, at))]
        if found := _SLOT.fullmatch(heading):
            slots[found[1]] = at
        elif pairs and all(tags.TAG.fullmatch(tag) for _, value in pairs for tag in value.split()):
            tagged = at if any(" " in value for _, value in pairs) else tagged
        elif pairs and fold(heading) in _ANNOTATIONS:
            raise TableError(
                f"the labels in the column {heading!r} cannot be read, and would be wrong in a copy; "
                "mark them in the text as [value](slot), or give each slot a column"
            )
        elif heading and _are_spoken(pairs[:50]):
            slots[heading] = at
    return Columns(headings, **named, tags=tagged, slots=slots)


def _are_spoken(pairs: list[tuple[str, str]]) -> bool:
    """Not so the text again, in other case or without its punctuation."""
    spoken = [fold(text) != fold(value) for text, value in pairs if find_mentions(text, value)]
    return len(spoken) > len(pairs) / 2 and sum(spoken) > len(spoken) / 2


def _with_value(turn: Turn, slot: str, value: str) -> Turn:
    """A value gets a span where the text says it just once, and otherwise an act."""
    clear = [
        (start, end)
        for start, end in find_mentions(turn.text, value)
        if not any(span.start < end and start < span.end for span in turn.spans)
    ]
    if any(span.slot == slot and fold(turn.text[span.start : span.end]) == fold(value) for span in turn.spans):
        return turn
    if len(clear) == 1:
        spans = sorted((*turn.spans, Span(*clear[0], slot, value=value)), key=lambda span: span.start)
        return replace(turn, spans=tuple(spans))
    return replace(turn, acts=(*turn.acts, Act("inform", "", slot, (value,))))
