"""Finds the training dialogues that give away a test dialogue: by their text, or by their origin."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.formats import origins
from reparley.formats.scratch import Shelf
from reparley.pipeline.likeness import ancestors, lineage, prefixes, root, text_key

_SHARED_TURNS = 4
"""Dialogues that agree on this many opening turns are cuts of one."""
OPENS_ALIKE = f"opens with the same {_SHARED_TURNS} turns"
_RESEMBLES = 62
"""The similarity, out of 100, that unrelated dialogues seldom reach and copies seldom miss."""
_RESEMBLES_ALONE = 90
"""The same for lone utterances, which are often alike by chance."""
_SKETCH = 600


class _Test(NamedTuple):
    id: str
    text: bytes
    is_copy: bool
    sketch: str


class Overlap:
    """A test set, indexed.

    Ids alone cannot link a copy to its source, since SGD's repeat across splits and many formats number their
    examples. They are believed when the two sets look like halves of one output, and otherwise need a resemblance.
    """

    def __init__(self, train: Corpus, test: Corpus) -> None:
        self._texts: Shelf[bytes, str] = Shelf()
        self._openings: Shelf[bytes, str] = Shelf()
        self._kin: Shelf[str, _Test] = Shelf()
        by_id = Shelf[str, _Test]()
        for dialogue in test:
            entry = _Test(dialogue.id, text_key(dialogue), dialogue.origin is not None, _sketch(dialogue))
            self._texts.setdefault(entry.text, dialogue.id)
            by_id[dialogue.id] = entry
            if opening := _opening(dialogue):
                self._openings.setdefault(opening, dialogue.id)
            for id in ancestors(dialogue):
                if id == dialogue.id or id not in self._kin:
                    self._kin[id] = entry
        self._twins: Shelf[str, str] = Shelf()
        """Originals of the training set, by id, and the test dialogue that has their text."""
        self._namesakes: Shelf[str, None] = Shelf()
        """Ids that the two sets give to different dialogues."""
        for dialogue in train:
            text = text_key(dialogue)
            if dialogue.origin is None and text in self._texts:
                self._twins[dialogue.id] = self._texts[text]
            if dialogue.id in by_id and by_id[dialogue.id].text != text:
                self._namesakes[dialogue.id] = None
        self._one_output = not self._namesakes and any(entry.is_copy for entry in by_id.values())
        self._vouched = origins.recorded_ids({*map(Path.resolve, train.inputs)} & {*map(Path.resolve, test.inputs)})

    def describe(self, dialogue: Dialogue) -> str | None:
        """How a training dialogue overlaps with the test set, if it does."""
        return next(self._ways(dialogue), None)

    def _ways(self, dialogue: Dialogue) -> Iterator[str]:
        if (twin := self._texts.get(text_key(dialogue))) is not None:
            yield f"test dialogue {twin} has the same text"
        for id in ancestors(dialogue):
            if id in self._twins and id != dialogue.id:
                yield f"it is made from {id}, and test dialogue {self._twins[id]} has the same text as that"
            if (kin := self._kin.get(id)) and self._is_related(dialogue, id, kin):
                if id == dialogue.id:
                    yield f"test dialogue {kin.id} is made from it"
                elif id == kin.id:
                    yield f"it is made from test dialogue {kin.id}"
                else:
                    yield f"it and test dialogue {kin.id} are both made from {id}"
        if (opening := _opening(dialogue)) in self._openings:
            yield f"test dialogue {self._openings[opening]} {OPENS_ALIKE}"

    def _is_related(self, dialogue: Dialogue, id: str, kin: _Test) -> bool:
        if id in self._namesakes or id == dialogue.id == kin.id:
            return False
        if self._one_output or kin.id in self._vouched:
            return True
        enough = _RESEMBLES if len(dialogue.turns) > 1 else _RESEMBLES_ALONE
        return id in lineage(root(dialogue)) and fuzz.ratio(_sketch(dialogue), kin.sketch) >= enough


def with_nearby_origins(corpus: Corpus) -> Corpus:
    """A file that was cut from an output has no origin file of its own, but the output's may lie beside it."""
    if not corpus.inputs or origins.file_of(corpus.inputs[0]):
        return corpus
    files = origins.files_near(corpus.inputs[0])
    return origins.restored(corpus, files) if files else corpus


def _opening(dialogue: Dialogue) -> bytes:
    return next(islice(prefixes(dialogue), _SHARED_TURNS - 1, None), (b"", 0))[0]


def _sketch(dialogue: Dialogue) -> str:
    """How a dialogue opens, without the values that a copy would change."""
    words = []
    for turn in dialogue.turns[:10]:
        text = turn.text if turn.speaker != "instructions" else ""
        for span in sorted(turn.spans, key=lambda span: -span.start):
            text = f"{text[: span.start]}#{text[span.end :]}"
        words.append(text.casefold())
    return " ".join(words)[:_SKETCH]
