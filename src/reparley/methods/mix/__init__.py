"""The `mix` method: counterfactual dialogue mixing.

A `Piece` is a run of one dialogue's segments with all that it needs of the turns before it. `splice` puts it after
other turns: `pinning` retells it with their values where it carries values over, and `goals` rebuilds the goal.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice, pairwise
from random import Random
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from reparley.dialogue.mentions import words_in
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.guard.structure import reject_structure
from reparley.methods.base import Context, Draw, Method, Prepare, Stage
from reparley.methods.borrowing.donors import crediting, sample_donors
from reparley.methods.borrowing.script import Script
from reparley.methods.mix.piece import Piece
from reparley.methods.mix.splice import fit, splice
from reparley.methods.values.catalogue import Catalogue

Change = tuple[str, str, bool]
"""The domain before and the domain after, and whether the dialogue is in English."""

MAX_SPLICES = 40
"""Tried in one round, among those that fit on the face of it."""
_REMEMBERED_PIECES = 8192
_ENOUGH_DONORS = 100
"""Among fewer, everyday words are rare too."""


class Mix(Method, frozen=True, kw_only=True):
    """Continue a dialogue as another one does, from a change of domain that both have."""

    name: ClassVar[str] = "mix"
    stage: ClassVar[Stage] = Stage.STRUCTURE
    english: ClassVar[bool] = False

    rounds: Annotated[int, Meta(ge=1, le=10)] = 1
    """How often to mix, each time with a further dialogue."""
    splice: Literal["segment", "remainder", "either"] = "either"
    """What the donor gives: its turns about the new domain, or all its turns from the change on."""

    def start(self, context: Context) -> Prepare:
        mixer = _Mixer(self, sample_donors(context, _changes), Catalogue(context.inventory))

        def prepare(sources: Sequence[Source]) -> list[Draw]:
            return [partial(mixer.draw, Script(source)) for source in sources]

        return prepare


def _changes(script: Script) -> list[Change]:
    return [(a.domain, b.domain, script.source.english) for a, b in pairwise(script.segments)]


def _rare_words(donors: dict[Change, list[Script]]) -> frozenset[str]:
    """Those that only one donor has. Said on both sides of a cut, such a word is a topic of that dialogue's own."""
    scripts = {script for some in donors.values() for script in some}
    counts = Counter(word for script in scripts for word in words_in(script.dialogue.turns))
    return frozenset(word for word, count in counts.items() if count == 1 and len(scripts) >= _ENOUGH_DONORS)


class _Mixer:
    def __init__(self, method: Mix, donors: dict[Change, list[Script]], catalogue: Catalogue) -> None:
        self.method, self.donors, self.catalogue = method, donors, catalogue
        self._cut = partial(Piece, catalogue=catalogue, rare=_rare_words(donors))
        self._piece = lru_cache(_REMEMBERED_PIECES)(self._cut)

    def draw(self, source: Script, rng: Random) -> Revision:
        script, used = source, [source.dialogue.id]
        for _ in range(self.method.rounds):
            if (found := self._mix(source, script, used, rng)) is None:
                break
            script = Script(found[0])
            used.append(found[1])
        return Revision(dialogue=crediting(script.dialogue, used[1:])) if used[1:] else Revision()

    def _mix(self, source: Script, script: Script, used: list[str], rng: Random) -> tuple[Source, str] | None:
        """The mixed dialogue and its donor's id."""
        inventory = self.catalogue.inventory
        for number, piece, resumes in islice(self._offers(script, used, rng), MAX_SPLICES):
            mixed = splice(script, script.segments[number].start, piece, rng)
            if mixed and resumes:
                rest = self._cut(script, number + 1, len(script.segments))
                mixed = splice(Script(Source(mixed, inventory.schema)), len(mixed.turns), rest, rng, piece.end_of)
            if mixed and not reject_structure(source.source, made := Source(mixed, inventory.schema), inventory):
                return made, piece.script.dialogue.id
        return None

    def _offers(self, script: Script, used: list[str], rng: Random) -> Iterator[tuple[int, Piece, bool]]:
        """At random: a segment's number, what could take its place, and whether the dialogue then resumes."""
        offers = [
            (number, donor, first, whole)
            for number, change in enumerate(_changes(script), 1)
            for donor in self.donors.get(change, ())
            if donor.dialogue.id not in used
            for first, (before, after) in enumerate(pairwise(donor.segments), 1)
            if (before.domain, after.domain) == change[:2]
            for whole in self._readings(number + 1 == len(script.segments), first + 1 == len(donor.segments))
        ]
        while offers:
            number, donor, first, whole = offers.pop(rng.randrange(len(offers)))
            piece = self._piece(donor, first, len(donor.segments) if whole else first + 1)
            if fit(script, script.segments[number].start, piece) is not None and not piece.flawed:
                yield number, piece, not whole

    def _readings(self, ends_source: bool, ends_donor: bool) -> list[bool]:
        """Whether to take the donor's remainder. A segment with a farewell can only replace another with one."""
        if ends_source and ends_donor:
            return [True]
        readings = [] if self.method.splice == "segment" else [True]
        return readings + ([] if self.method.splice == "remainder" or ends_source or ends_donor else [False])
