"""A bounded, even sample of a corpus's dialogues with their copies, taken as they stream past."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue
from reparley.pipeline.likeness import root
from reparley.report.diversity import Combination, combinations

FAMILIES = 400
COPIES = 8
"""Of one source."""
_PER_METHOD = 4
"""Copies kept for each method besides, or a rare one would have nothing to show."""


@dataclass
class Family:
    """A source and some of its copies. The source is absent if the corpus holds only copies."""

    id: str
    position: int
    source: Dialogue | None = None
    copies: list[Dialogue] = field(default_factory=list)


class Sample:
    """Keeps the families whose ids hash lowest, so that it needs neither their number nor their order."""

    def __init__(self) -> None:
        self.originals = self.copies = 0
        self.methods: Counter[str] = Counter()
        self.combinations: set[Combination] = set()
        """Those of all the sources, not only the sampled ones."""
        self.families: dict[str, Family] = {}
        self.by_method: dict[str, list[Family]] = defaultdict(list)
        self._heap: list[tuple[int, str]] = []

    def watch(self, corpus: Corpus) -> Corpus:
        """The corpus, with each dialogue offered to the sample on its way."""
        return replace(corpus, parts=lambda: (Part(p.file, self._adding(p.dialogues)) for p in corpus.parts()))

    def add(self, dialogue: Dialogue) -> None:
        id, position = root(dialogue), self.originals + self.copies
        family = self.families.get(id) or self._admit(Family(id, position))
        if dialogue.origin is None:
            self.originals += 1
            return
        self.copies += 1
        if family and len(family.copies) < COPIES:
            family.copies.append(dialogue)
        for method in dialogue.origin.methods:
            self.methods[method] += 1
            if len(examples := self.by_method[method]) < _PER_METHOD and all(f.id != id for f in examples):
                examples.append(Family(id, position, copies=[dialogue]))

    def complete(self, sources: Iterable[Dialogue]) -> None:
        """Find the sampled copies' sources, in a pass of its own."""
        waiting: dict[str, list[Family]] = defaultdict(list)
        for family in (*self.families.values(), *(f for kept in self.by_method.values() for f in kept)):
            waiting[family.id].append(family)
        for dialogue in sources:
            if dialogue.origin is None and not dialogue.held_out:
                self.combinations.update(combinations(dialogue))
            for family in waiting.get(dialogue.id, ()):
                if family.source is None or _shared(dialogue, family) > _shared(family.source, family):
                    family.source = dialogue

    def drawn(self) -> list[Family]:
        """The families in the order of their hashes, so that any beginning of it is a fair sample too."""
        return [self.families[id] for _, id in sorted(self._heap, reverse=True)]

    def _adding(self, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        for dialogue in dialogues:
            self.add(dialogue)
            yield dialogue

    def _admit(self, family: Family) -> Family | None:
        digest = blake2b(family.id.encode(errors="replace"), digest_size=8).digest()
        entry = (-int.from_bytes(digest), family.id)
        if len(self._heap) < FAMILIES:
            heapq.heappush(self._heap, entry)
        elif entry < self._heap[0]:
            return None
        else:
            del self.families[heapq.heapreplace(self._heap, entry)[1]]
        self.families[family.id] = family
        return family


def _shared(source: Dialogue, family: Family) -> int:
    """The words in common with the copies, which tell apart two sources that have one id."""
    words = {word for copy in family.copies for turn in copy.turns for word in turn.text.split()}
    return len(words.intersection(word for turn in source.turns for word in turn.text.split()))
