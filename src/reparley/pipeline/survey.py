"""The first pass over a corpus: what must be known of all of it before any of it is copied."""

from hashlib import sha256
from typing import NamedTuple

from reparley.dialogue.corpus import Corpus, Schema
from reparley.dialogue.faults import MALFORMED
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.pipeline.check import check
from reparley.pipeline.reservoir import Reservoir, packed
from reparley.pipeline.seen import Originals

_STRAYS = 0.002
"""The share of malformed dialogues above which the fault is taken to be the file's or the schema's."""


class Survey(NamedTuple):
    """What the first pass learnt."""

    dialogues: int
    turns: int
    inventory: Inventory
    originals: Originals
    rated: int
    """Of the dialogues that may be copied."""
    sample: Corpus
    """The dialogues that methods may draw on. It holds them itself, unless there is no `digest`."""
    digest: str
    """Of the content, and of how it falls into files. Empty if a dialogue cannot be sent or kept as bytes."""


def survey(corpus: Corpus, values: bool = True) -> Survey:
    """Gather the corpus's values, texts and ids, or raise `InputError` at its first malformed dialogue."""
    inventory, originals = Inventory(corpus.schema, corpus.database, corpus.knowledge), Originals()
    reservoir, digest, portable = Reservoir(), sha256(), True
    count = turns = rated = 0
    for part in corpus.parts():
        digest.update(b"part")
        for dialogue in part.dialogues:
            if _may_be_malformed(dialogue, corpus.schema):
                _refuse_malformed(part.file, dialogue, corpus.schema)
            count, turns = count + 1, turns + len(dialogue.turns)
            rated += dialogue.rated and not dialogue.held_out
            if values:
                inventory.add(dialogue)
            originals.add(dialogue)
            if portable and (data := packed(dialogue)):
                digest.update(data)
                if not dialogue.held_out:
                    reservoir.offer(dialogue, data)
            else:
                portable = False
    if not portable:
        return Survey(count, turns, inventory, originals, rated, corpus, "")
    sample = Corpus(
        parts=reservoir.parts,
        schema=corpus.schema,
        database=corpus.database,
        knowledge=corpus.knowledge,
        format=corpus.format,
    )
    return Survey(count, turns, inventory, originals, rated, sample, digest.hexdigest())


def well_formed(corpus: Corpus, notes: list[str]) -> Corpus:
    """For training, which writes no dialogue and so loses none: do without a public corpus's few strays."""
    strays, count = dict[str, InputError](), 0
    for part in corpus.parts():
        for dialogue in part.dialogues:
            count += 1
            try:
                if _may_be_malformed(dialogue, corpus.schema):
                    _refuse_malformed(part.file, dialogue, corpus.schema)
            except InputError as error:
                strays[dialogue.id] = error.with_traceback(None)
    if not strays:
        return corpus
    first = next(iter(strays.values()))
    if len(strays) > _STRAYS * count:
        raise first
    notes.append(f"Malformed dialogues left out: {len(strays):,}. The first: {first.place}: {first.problem}.")
    return corpus.where(lambda dialogue: dialogue.id not in strays)


def _may_be_malformed(dialogue: Dialogue, schema: Schema) -> bool:
    """A quick screen, which spares nearly every dialogue the full check."""
    for turn in dialogue.turns:
        for span in turn.spans:
            if not 0 <= span.start <= span.end <= len(turn.text):
                return True
            if schema and not (span.domain in schema and span.slot in schema[span.domain].slots):
                return True
        for state in turn.states if schema else ():
            if not (state.domain in schema and state.values.keys() <= schema[state.domain].slots.keys()):
                return True
    return False


def _refuse_malformed(file: str, dialogue: Dialogue, schema: Schema) -> None:
    for fault in check(Corpus.of([dialogue], schema)).faults:
        if fault.kind in MALFORMED:
            raise InputError(file, fault.message, fault.place)
