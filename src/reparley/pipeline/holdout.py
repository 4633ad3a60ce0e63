"""Splits a corpus before it is augmented, so that no copy of a test example is trained on."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random
from typing import NamedTuple

from msgspec import structs

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import ReparleyError
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.pipeline.likeness import ancestors, prefixes, text_key

_OPENING = 30
"""Dialogues that agree on two turns or more, with this many characters of the user's, are cuts of one."""

Place = tuple[int, int]
"""The number of a part, and of a dialogue in it. Ids would not do, since they may repeat."""


class Split(NamedTuple):
    """The two parts of a corpus."""

    train: Corpus
    test: Corpus


def split(corpus: CorpusLike, share: float, *, seed: int = 0) -> Split:
    """Set aside about `share` of the dialogues, evenly across intents. The work is done when first iterated.

    Copies stay with their source, as do equal texts and prefixes of one dialogue. Every intent and domain
    keeps a training example. Dialogues that the corpus itself holds out stay in `train`, still so marked.
    """
    if not isinstance(share, int | float) or not 0 < share < 1:
        raise ReparleyError(f"--holdout must be a share between 0 and 1, such as 0.2, not {share!r}")
    whole = as_corpus(corpus)
    chosen = cache(lambda: _choose(_groups(whole), share, Random(seed)))
    return Split(
        replace(whole, parts=lambda: _side(whole, chosen(), inside=False)),
        replace(whole, parts=lambda: _side(whole, chosen(), inside=True)),
    )


def _side(corpus: Corpus, places: Container[Place], *, inside: bool) -> Iterator[Part]:
    def keep(number: int, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        return (dialogue for at, dialogue in enumerate(dialogues) if ((number, at) in places) == inside)

    return (Part(part.file, keep(number, part.dialogues)) for number, part in enumerate(corpus.parts()))


@dataclass
class _Group:
    """Dialogues that must stay on one side."""

    places: list[Place] = field(default_factory=list)
    classes: dict[str, None] = field(default_factory=dict)


class _Links:
    """Disjoint sets."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def leader(self, key: Hashable) -> Hashable:
        while (parent := self._parents.get(key, key)) != key:
            self._parents[key] = key = self._parents.get(parent, parent)
        return key

    def join(self, one: Hashable, other: Hashable) -> None:
        self._parents[self.leader(one)] = self.leader(other)


def _groups(corpus: Corpus) -> list[_Group]:
    links, ends = _Links(), set[bytes]()
    members: list[tuple[Place, list[bytes], tuple[str, ...]]] = []
    for number, part in enumerate(corpus.parts()):
        for at, dialogue in enumerate(part.dialogues):
            if not dialogue.held_out:
                opening = _opening(dialogue)
                ends.update(opening[-1:])
                members.append(((number, at), opening, _classes(dialogue)))
                for id in ancestors(dialogue):
                    links.join((number, at), id)
    for place, opening, _ in members:
        for digest in ends.intersection(opening):
            links.join(place, digest)
    groups: dict[Hashable, _Group] = defaultdict(_Group)
    for place, _, classes in members:
        group = groups[links.leader(place)]
        group.places.append(place)
        group.classes.update(dict.fromkeys(classes))
    return list(groups.values())


def _opening(dialogue: Dialogue) -> list[bytes]:
    """The digests of a dialogue's prefixes, up to the first that is long enough to tell it from others."""
    digests = []
    for digest, said in prefixes(dialogue):
        digests.append(digest)
        if len(digests) > 1 and said >= _OPENING:
            break
    return digests


def _classes(dialogue: Dialogue) -> tuple[str, ...]:
    """What a model must have seen in training: intents, tools and domains. The first stratifies."""
    turns = dialogue.turns
    names = (
        *(turn.intent for turn in turns),
        *(state.intent for turn in turns for state in turn.states),
        *(call.name for turn in turns for call in turn.calls),
        *dialogue.domains,
    )
    return tuple(dict.fromkeys(filter(None, names)))


def _choose(groups: list[_Group], share: float, rng: Random) -> set[Place]:
    total = sum(len(group.places) for group in groups)
    wanted, chosen = max(1, round(total * share)), set[Place]()
    left = Counter(name for group in groups for name in group.classes)
    for group in _interleaved(groups, rng):
        nearer = len(chosen) + len(group.places) / 2 <= wanted and len(chosen) + len(group.places) < total
        if nearer and all(left[name] > 1 for name in group.classes):
            chosen.update(group.places)
            left.subtract(group.classes.keys())
    if not chosen:
        raise ReparleyError(
            f"--holdout {share} finds nothing to hold out of {total:,} dialogues: copies and equal texts stay "
            "together, and every intent keeps a training example; give more examples, or a larger share"
        )
    return chosen


def _interleaved(groups: list[_Group], rng: Random) -> list[_Group]:
    """A random order, of which every beginning has the strata in proportion."""
    strata: dict[str, list[_Group]] = defaultdict(list)
    for group in groups:
        strata[next(iter(group.classes), "")].append(group)
    ranked = []
    for stratum in strata.values():
        rng.shuffle(stratum)
        offset = rng.random()
        ranked += [((at + offset) / len(stratum), group) for at, group in enumerate(stratum)]
    return [group for _, group in sorted(ranked, key=lambda pair: pair[0])]


def without_utterances_of(test: Corpus, train: Corpus, notes: list[str]) -> Corpus:
    """For an output of lone utterances: dialogues on both sides of a split may say "Thanks a lot"."""

    def key(turn: Turn) -> bytes:
        return text_key(Dialogue("", (turn,)))

    def parts() -> Iterator[Part]:
        barred, left_out = {key(turn) for dialogue in test for turn in dialogue.turns if turn.speaker == "user"}, 0

        def thinned(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
            nonlocal left_out
            for dialogue in dialogues:
                turns = tuple(
                    [turn for turn in dialogue.turns if turn.speaker != "user" or key(turn) not in barred]
                )
                left_out += len(dialogue.turns) - len(turns)
                yield structs.replace(dialogue, turns=turns)

        yield from (Part(part.file, thinned(part.dialogues)) for part in train.parts())
        if left_out:
            notes.append(f"utterances left out because the test set has them too: {left_out:,}")

    return replace(train, parts=parts)
