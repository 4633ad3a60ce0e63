"""MultiWOZ 2.2's `dialog_acts.json`: dialogue id → turn id → that turn's acts and their spans.

They join the labels of the frames in the model, so a span that both files give is there twice.
"""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace

from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import InputError
from reparley.formats import jsonfile
from reparley.formats.multiwoz.acts import DialogAct, SpanInfo, read_acts, read_span, write_acts, write_span
from reparley.formats.multiwoz.booking import resolve_bookings
from reparley.formats.sgd import acts_index
from reparley.formats.wire import Wire, note, noted

FILE = "dialog_acts.json"
MARK = "dialog_acts"
"""The key of an `extra` which says that a corpus, dialogue or turn is in this file."""


class Entry(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"dialog_act": {}, "span_info": []}

    dialog_act: DialogAct
    span_info: list[SpanInfo]
    dialogue_acts: DialogAct | None = None
    """What the corpus's README calls `dialog_act`."""


class ActsFile:
    """The file, indexed when first needed and read one dialogue at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __reduce__(self) -> tuple[type["ActsFile"], tuple[Path]]:
        return ActsFile, (self.path,)

    @cached_property
    def entries(self) -> Mapping[str, acts_index.Extent]:
        return acts_index.extents(self.path)

    def attach(self, dialogue: Dialogue) -> Dialogue:
        """A dialogue with the labels that this file has for it."""
        place = f"dialogue {dialogue.id}"
        if (extent := self.entries.get(dialogue.id)) is None:
            raise InputError(self.path, "it is in the dialogue files but has no acts here", place)
        entries = jsonfile.entry(self.path, place, acts_index.read(self.path, extent), dict[str, Entry])
        turns = [_attach(turn, entries.pop(_id(turn, n), None)) for n, turn in enumerate(dialogue.turns)]
        if entries:
            raise InputError(self.path, f"it has no turn {next(iter(entries))!r} in the dialogue files", place)
        return noted(replace(dialogue, turns=resolve_bookings(turns)), **{MARK: True})


def detach(dialogue: Dialogue) -> tuple[Dialogue, dict[str, Entry]]:
    """Part a dialogue into what its frames hold and what this file holds."""
    turns, entries = [], {}
    for index, turn in enumerate(dialogue.turns):
        framed = replace(
            turn,
            acts=tuple(act for act in turn.acts if note(act.extra, "framed")),
            spans=tuple(span for span in turn.spans if not note(span.extra, "act")),
        )
        turns.append(framed)
        entry = _entry(turn)
        if len(turn.acts) + len(turn.spans) > len(framed.acts) + len(framed.spans) or not note(
            turn.extra, "unlisted"
        ):
            entries[_id(turn, index)] = entry
    return replace(dialogue, turns=tuple(turns)), entries


def _id(turn: Turn, index: int) -> str:
    return str(note(turn.extra, "turn_id", index))


def _attach(turn: Turn, entry: Entry | None) -> Turn:
    acts = tuple(noted(act, framed=True) for act in turn.acts)
    if entry is None:
        return noted(replace(turn, acts=acts), unlisted=True)
    if entry.unknown:
        turn = noted(turn, **{MARK: entry.unknown})
    if entry.dialogue_acts is not None:
        turn = noted(turn, as_in_readme=True)
    spans = tuple(read_span(info, *info[3:]) for info in entry.span_info)
    return replace(turn, acts=acts + read_acts(entry.dialogue_acts or entry.dialog_act), spans=turn.spans + spans)


def _entry(turn: Turn) -> Entry:
    acts = write_acts((act for act in turn.acts if not note(act.extra, "framed")), abbreviate=False)
    spans = [span for span in turn.spans if note(span.extra, "act")]
    infos = [write_span(span, turn, span.start, span.end, abbreviate=False) for span in spans]
    if note(turn.extra, "as_in_readme"):
        return Entry({}, infos, acts, unknown=note(turn.extra, MARK))
    return Entry(acts, infos, unknown=note(turn.extra, MARK))
