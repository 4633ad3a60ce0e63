"""Writes rows under the input's header, so that no cell says of a copy what was true only of its source."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Turn, conversation
from reparley.dialogue.words import fold, parts
from reparley.formats.output import Output
from reparley.formats.table import cells
from reparley.formats.table.cells import Cells
from reparley.formats.table.columns import NAME, Columns, cell_text
from reparley.formats.utterances import marks, tags
from reparley.formats.utterances.examples import Ledger, labelled
from reparley.formats.wire import note

FILE = "utterances.csv"

_FOR_EXAMPLES = Columns(["text", "intent"], 0, intent=1)
_FOR_DIALOGUES = Columns(["dialogue", "speaker", "text", "intent", "split"], 2, 3, dialogue=0, speaker=1, split=4)
_MEASURES = {"length", "len", "chars", "characters", "words", "tokens", "hash", "count"}


def write(corpus: Corpus, output: Output) -> None:
    kept: dict[str, Any] = note(corpus.extra, NAME, {})
    plain = _FOR_EXAMPLES if corpus.format in ("rasa", "bio", "conll") else _FOR_DIALOGUES
    columns, dialogues = Columns(**kept["columns"]) if kept else plain, iter(corpus)
    first = list(islice(dialogues, 1))
    if columns.intent is None and any(turn.intent for dialogue in first for turn in dialogue.turns):  # predicted
        columns = columns._replace(headings=[*columns.headings, "intent"], intent=len(columns.headings))
    rows, ledger = _Rows(columns, bool(kept)), Ledger(output, "dialogue")
    if output.suffix == ".xlsx":
        target = cells.sheet_writer(output.main(FILE), kept.get("sheet", "utterances"), output.path)
    else:
        delimiter = kept.get("delimiter", ",")
        delimiter = "\t" if output.suffix == ".tsv" else delimiter.replace("\t", ",")
        target = cells.text_writer(output.main(FILE), delimiter, kept.get("bom", False), output.notes)
    with target as add:
        for row in (*kept.get("above", ()), rows.columns.headings):
            add(row)
        for dialogue in chain(first, dialogues):
            with ledger.writing(dialogue.id):
                for row in rows.of(dialogue):
                    add(row)
    ledger.close()
    if rows.emptied:
        output.notes.append(f"copies have empty cells where these may not hold: {', '.join(rows.emptied)}")
    if sheets := kept.get("other sheets"):
        output.notes.append(f"the workbook's other sheets are not copied: {', '.join(sheets)}")


class _Rows:
    def __init__(self, columns: Columns, own: bool) -> None:
        self.columns, self._own = columns, own
        self.emptied: dict[str, None] = {}
        known = {at for at in columns[1:-1] if isinstance(at, int)} | {*columns.slots.values()}
        self._others = [at for at in range(len(columns.headings)) if at not in known]

    def of(self, dialogue: Dialogue) -> list[Cells]:
        turns = conversation(dialogue.turns)
        read = [note(turn.extra, NAME) if self._own else None for turn in turns]
        read = [row and [*row, *[""] * (len(self.columns.headings) - len(row))] for row in read]
        sources = [self.columns.read(row) if row else None for row in read]
        gone = _spoken(filter(None, sources)) - _spoken(turns)
        rows = [list(row or [""] * len(self.columns.headings)) for row in read]
        for row, turn, source in zip(rows, turns, sources, strict=True):
            if source != turn:
                self._fill(row, labelled(turn), source)
            if dialogue.origin or not source:
                self._identify(row, dialogue)
            for at in self._others if source and (gone or source.text != turn.text) else ():
                if source and _may_be_stale(self.columns.headings[at], cell_text(row, at), source.text, gone):
                    row[at], self.emptied[self.columns.headings[at]] = "", None
        return rows

    def _identify(self, row: Cells, dialogue: Dialogue) -> None:
        columns, suffix = self.columns, "".join(dialogue.id.rpartition("~")[1:]) if dialogue.origin else ""
        if columns.id is not None and columns.dialogue is not None and (id := cell_text(row, columns.id)):
            row[columns.id] = id.removesuffix(suffix) + suffix
        if (at := columns.id if columns.dialogue is None else columns.dialogue) is not None:
            row[at] = dialogue.id
        if columns.split is not None and dialogue.held_out:
            row[columns.split] = "test"

    def _fill(self, row: Cells, turn: Turn, source: Turn | None) -> None:
        columns = self.columns
        if columns.intent is not None and not (source and source.intent == turn.intent):
            row[columns.intent] = turn.intent
        if columns.speaker is not None and not (source and source.speaker == turn.speaker):
            row[columns.speaker] = turn.speaker
        for slot, at in columns.slots.items():
            if source is None or cell_text(row, at) or not _value(source, slot):
                row[at] = _value(turn, slot)
        inline = tuple(span for span in turn.spans if span.slot not in columns.slots or span.value is None)
        if columns.tags is None:
            row[columns.text] = marks.write(replace(turn, spans=inline), {}, marks.SPARING_LINKS)
        else:
            ranges = tags.Tokeniser().cut(replace(turn, spans=inline), tokenised=True)
            scheme = tags.scheme_of([cell_text(row, columns.tags).split()])
            row[columns.text] = " ".join(turn.text[start:end] for start, end in ranges)
            row[columns.tags] = " ".join(tags.write(replace(turn, spans=inline), ranges, scheme))


def _value(turn: Turn, slot: str) -> str:
    spans = [span for span in turn.spans if span.slot == slot]
    stated = [span.value for span in spans if span.value is not None]
    informed = [value for act in turn.acts if act.slot == slot for value in act.values]
    return next(iter(stated or informed or [turn.text[span.start : span.end] for span in spans]), "")


def _may_be_stale(heading: str, cell: str, text: str, gone: set[str]) -> bool:
    """A measure of the text, the text again, or what may speak of a replaced value: a translation, a reply."""
    if cell and (_MEASURES & {*parts(heading)} or fold(cell) == fold(text)):
        return True
    return any(len(parts(cell)) > 2 or {*parts(value)} & {*parts(cell)} for value in gone)


def _spoken(turns: Iterable[Turn]) -> set[str]:
    return {turn.text[span.start : span.end] for turn in turns for span in turn.spans}
