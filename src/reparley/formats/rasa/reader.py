"""A project's examples as dialogues of one turn, and its lookups and synonyms as a schema."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from reparley.dialogue.corpus import Corpus, Part, Schema, Service, Slot
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import sources
from reparley.formats.losses import SKIPPED
from reparley.formats.rasa.document import Block, Document, parse
from reparley.formats.utterances import marks

NAME = "rasa"


def read_files(path: Path, files: Mapping[str, Path], with_nlu: Collection[str]) -> Corpus:
    """Files without `nlu:` are carried along as text."""
    documents = {name: parse(str(files[name]), sources.text(files[name])) for name in with_nlu}
    parts: list[Part] = []
    dialogues: list[Dialogue] = []
    for name, document in documents.items():
        found = tuple(_dialogues(files[name], name, document, len(dialogues) + 1))
        parts.append(Part(str(files[name]), found))
        dialogues += found
    if not dialogues:
        raise InputError(path, "there is no example of an intent under `nlu:`")
    texts = {name: documents[name].text if name in documents else sources.text(f) for name, f in files.items()}
    skipped = [
        [str(files[name]), f"line {number}: {text!r} is no example, since the line does not start with `- `"]
        for name, document in documents.items()
        for number, text in document.undashed
    ]
    return Corpus(
        parts=lambda: parts,
        schema=_schema(dialogues, [block for document in documents.values() for block in document.blocks]),
        format=NAME,
        inputs=tuple(dict.fromkeys([path, *files.values()])),
        extra={NAME: {"files": texts, "nlu": list(with_nlu)}} | ({SKIPPED: skipped} if skipped else {}),
    )


def _dialogues(file: Path, name: str, document: Document, number: int) -> Iterator[Dialogue]:
    for block in document.blocks:
        for entry in block.entries if block.kind == "intent" else ():
            try:
                turn = marks.read(entry.marked, block.name)
            except marks.MarkError as error:
                raise InputError(file, str(error), f"line {entry.line}") from None
            yield Dialogue(str(number), (turn,), extra={NAME: [name, entry.start]})
            number += 1


def _schema(dialogues: Iterable[Dialogue], blocks: Iterable[Block]) -> Schema:
    """A lookup lists values of the entity of its name. A synonym belongs to the entities that have a form of it."""
    said: dict[str, set[str]] = {}
    for (turn,) in (dialogue.turns for dialogue in dialogues):
        for span in turn.spans:
            said.setdefault(span.slot, set()).add(turn.text[span.start : span.end].lower())
        for act in turn.acts:
            said[act.slot].update(map(str.lower, act.canonical or ()))
    named, having = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for slot, seen in said.items():
        for name in (slot.lower(), f"{slot.lower()}s"):
            named[name].add(slot)
        for form in seen:
            having[form].add(slot)
    lookups: dict[str, list[str]] = {slot: [] for slot in said}
    forms: dict[str, dict[str, list[str]]] = {slot: {} for slot in said}
    for block in blocks:
        listed = [entry.marked for entry in block.entries]
        if block.kind == "lookup":
            for slot in named[block.name.lower()]:
                lookups[slot] += listed
        elif block.kind == "synonym":
            for slot in {slot for form in (block.name, *listed) for slot in having[form.lower()]}:
                forms[slot].setdefault(block.name, []).extend(listed)
    slots = {
        slot: Slot(
            values=tuple(dict.fromkeys(lookups[slot])), extra={"forms": forms[slot]} if forms[slot] else None
        )
        for slot in said
    }
    return {"": Service(slots)} if slots else {}
