"""A dialogue that is about to be copied, analysed once for all its copies."""

from collections.abc import Iterable
from typing import Any

from reparley.dialogue.anchors import Anchors, anchors
from reparley.dialogue.corpus import Schema
from reparley.dialogue.evidence import Wording, wordings
from reparley.dialogue.faults import Fault, find_faults
from reparley.dialogue.grounding import grounds
from reparley.dialogue.labels import Label, labels
from reparley.dialogue.language import is_english
from reparley.dialogue.model import Dialogue, Speaker, Turn, conversation
from reparley.dialogue.remembering import lazy
from reparley.dialogue.states import canonical_states
from reparley.dialogue.subjects import Directory
from reparley.dialogue.words import parts


class Source:
    """A dialogue and what methods and the guard need to know of it, each worked out when first asked for."""

    def __init__(self, dialogue: Dialogue, schema: Schema, directory: Directory | None = None) -> None:
        self.dialogue, self.schema, self.directory = dialogue, schema, directory
        self.user_turns = [turn.speaker for turn in dialogue.turns].count("user")
        self.rated = dialogue.rated
        self.edited: dict[object, tuple[Turn, str | None]] = {}
        """Edits that a copy has tried, with the turn that came of them and the guard's objection."""
        self.analyses: dict[object, Any] = {}
        """What a method has worked out that others need too, under a key that they agree on."""
        self.parent: Source | None = None
        """The source that it was restructured from, whose analyses may hold for the turns that they share."""
        self._anchors: dict[Speaker, dict[int, Anchors]] = {}

    def restructured(self, dialogue: Dialogue) -> "Source":
        """The source of a dialogue that was made from this one."""
        child = Source(dialogue, self.schema, self.directory)
        child.parent = self
        return child

    @lazy
    def english(self) -> bool:
        return is_english([turn.text for turn in conversation(self.dialogue.turns)])

    @lazy
    def anchors(self) -> dict[int, Anchors]:
        """The turns of both speakers that may be said anew, each with the values that it must still say."""
        return dict(sorted((self.anchors_of("user") | self.anchors_of("system")).items()))

    def anchors_of(self, speaker: Speaker) -> dict[int, Anchors]:
        """Those of one speaker, which is half the work."""
        if speaker not in self._anchors:
            found = {} if speaker == "instructions" else anchors(self.dialogue, self.labels, self.grounds, speaker)
            self._anchors[speaker] = {at: values for at, values in found.items() if at not in self.faulty}
        return self._anchors[speaker]

    @lazy
    def canonical_turns(self) -> tuple[Turn, ...]:
        """With canonical values in their states."""
        return canonical_states(self.dialogue.turns)

    @lazy
    def grounds(self) -> dict[int, list[tuple[int, int]]]:
        return grounds(self.dialogue, self.directory)

    @lazy
    def labels(self) -> list[Label]:
        return labels(self.dialogue)

    @lazy
    def label_words(self) -> set[str]:
        """The words of its values."""
        return set().union(*map(parts, {label.value for label in self.labels}))

    @lazy
    def faults(self) -> list[Fault]:
        return find_faults(self.dialogue, self.labels, self.schema)

    @lazy
    def faulty(self) -> set[int | None]:
        """The turns that have a fault."""
        return {fault.turn for fault in self.faults}

    def new_fault(self, faults: Iterable[Fault]) -> str | None:
        """The first of a copy's faults that this dialogue lacks in the same turn, as a reason to reject it."""
        known = {fault[:2] for fault in self.faults}
        return next((fault.kind.replace("-", " ") for fault in faults if fault[:2] not in known), None)

    @lazy
    def wordings(self) -> dict[int, Wording]:
        """The user's turns whose words may be edited. A turn with a faulty label is left as it is."""
        found = wordings(self.dialogue, self.labels, self.grounds)
        return {at: wording for at, wording in found.items() if at not in self.faulty} if self.faults else found
