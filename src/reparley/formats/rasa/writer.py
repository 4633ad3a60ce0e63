"""Puts each example where it or its source was read, and any other under its intent."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.edit import Edit, edit_text
from reparley.dialogue.model import Dialogue, Turn
from reparley.formats.output import Output
from reparley.formats.rasa.document import Block, Document, Entry, parse
from reparley.formats.rasa.reader import NAME
from reparley.formats.utterances import marks
from reparley.formats.utterances.examples import Ledger, examples
from reparley.formats.wire import note

_FILE = "data/nlu.yml"
_ADDITIONS = "data/nlu_augmented.yml"
_VERSION = "3.1"
_BREAK = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ufffe\uffff]")
_PLAIN_NAME = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[^\W\d][\w/+.-]*", re.IGNORECASE)


class _Place(NamedTuple):
    """An example of the input, and the lines that the output has in its stead."""

    intent: str
    entry: Entry
    lines: list[str]


def write_files(corpus: Corpus, output: Output) -> None:
    kept = note(corpus.extra, NAME, {})
    texts: dict[str, str] = kept.get("files", {})
    project = _Project({name: parse(name, texts[name]) for name in kept.get("nlu", ())})
    ledger = Ledger(output)
    for dialogue in corpus:
        for id, turn in examples(dialogue):
            if turn.intent or turn.spans:
                with ledger.writing(id):
                    project.add(dialogue, turn)
            else:
                ledger.leave_out(id, "Rasa has no place for a text without an intent or an entity")
    ledger.close()
    if not project.documents:
        files = {_FILE: project.merged(additions=True)}
    elif not project.has_originals:
        files = {_ADDITIONS: project.merged(additions=True)}
    elif output.is_folder:
        files = texts | project.spliced()
    elif len(project.documents) == 1:
        files = project.spliced()
        _note_left_out(output, [name for name in texts if name not in files])
    else:
        files = {_FILE: project.merged(additions=False)}
        others = [f"{key} of {name}" for name, document in project.documents.items() for key in document.others]
        _note_left_out(output, [*others, *(name for name in texts if name not in project.documents)])
    for name, text in files.items():
        output.main(name).write_text(text, "utf-8", newline="")


def _note_left_out(output: Output, names: list[str]) -> None:
    if names:
        listed = ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)
        output.notes.append(f"one file holds only the NLU data; write a folder to keep {listed}")


class _Project:
    def __init__(self, documents: dict[str, Document]) -> None:
        self.documents, self.has_originals = documents, False
        self._places = {
            (name, entry.start): _Place(block.name, entry, [])
            for name, document in documents.items()
            for block in document.blocks
            for entry in block.entries
            if block.kind == "intent"
        }
        self._last = {place.intent: place for place in self._places.values()}
        self._new_intents: dict[str, list[str]] = {}
        self._canonical = {
            (act.slot, act.values[0].lower()): act.canonical[0]
            for place in self._places.values()
            for act in marks.read(place.entry.marked).acts
            if act.canonical and act.canonical != act.values
        }

    def add(self, dialogue: Dialogue, turn: Turn) -> None:
        intent = turn.intent or "inform"
        name, start = note(dialogue.extra, NAME, ("", 0))
        place = self._places.get((name, start))
        if place and marks.read(place.entry.marked, place.intent) == turn:
            place.lines.append(self.documents[name].text[place.entry.start : place.entry.end])
            self.has_originals = True
            return
        # To Rasa a canonical value is a synonym everywhere, which a dialogue's ("the 9th" is 2019-03-09) is not.
        turn = replace(turn, acts=tuple(act for act in turn.acts if not act.domain))
        marked = _BREAK.sub(" ", marks.write(turn, self._canonical)).strip(" ")
        if not marked or _CONTROL.search(marked):
            raise marks.MarkError("an empty text or a control character cannot be written in YAML")
        self.has_originals |= dialogue.origin is None
        if place := place if place and place.intent == intent else self._last.get(intent):
            place.lines.append(place.entry.spell(marked))
        else:
            self._new_intents.setdefault(intent, []).append(marked)

    def spliced(self) -> dict[str, str]:
        """Each file as it was read, but for its examples."""
        files, fresh = {}, self._new_blocks()
        for name, document in self.documents.items():
            edits = [Edit(block.start, block.end, self._block(name, block)) for block in document.blocks]
            if edits and fresh:
                indent = " " * _indent(document, document.blocks[-1])
                edits.append(Edit(edits[-1].end, edits[-1].end, re.sub("(?m)^(?=.)", indent, fresh)))
                fresh = ""
            if edits and not any(edit.text for edit in edits):
                edits.insert(0, Edit(document.key_end, document.key_end, " []"))
            files[name] = edit_text(document.text, edits)
        return files

    def merged(self, additions: bool) -> str:
        """One file of every block, or of just the intents'."""
        version = next((document.version for document in self.documents.values() if document.version), _VERSION)
        blocks = "".join(self._moved_blocks(additions)) + self._new_blocks()
        return f"version: {json.dumps(version)}\nnlu:{'' if blocks else ' []'}\n{blocks}"

    def _moved_blocks(self, additions: bool) -> Iterator[str]:
        for name, document in self.documents.items():
            done = document.text.find("\n", document.key_end) + 1
            for block in document.blocks:
                comments, done = "" if additions else document.text[done : block.start], block.end
                if block.kind == "intent" or not additions:
                    yield re.sub("(?m)^ +", "", comments)
                    yield re.sub(f"(?m)^ {{0,{_indent(document, block)}}}", "", self._block(name, block))

    def _block(self, name: str, block: Block) -> str:
        """A block's lines. An intent that has lost all its examples has none."""
        text = self.documents[name].text[block.start : block.end]
        if block.kind != "intent" or not block.entries:
            return text
        places = [self._places[name, entry.start] for entry in block.entries]
        edits = [Edit(p.entry.start - block.start, p.entry.end - block.start, "".join(p.lines)) for p in places]
        return edit_text(text, edits) if any(place.lines for place in places) else ""

    def _new_blocks(self) -> str:
        lines = []
        for intent, listed in self._new_intents.items():
            name = intent if _PLAIN_NAME.fullmatch(intent) else json.dumps(intent, ensure_ascii=False)
            lines += [f"- intent: {name}\n  examples: |\n", *(f"    - {marked}\n" for marked in listed)]
        return "".join(lines)


def _indent(document: Document, block: Block) -> int:
    return document.text.index("-", block.start) - block.start
