"""The count of what a run did."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from msgspec import Struct

from reparley.dialogue.model import Dialogue
from reparley.pipeline.candidate import Rejection

_EXAMPLES = 20


class Shortfall(StrEnum):
    """Why a dialogue got fewer copies than were asked for."""

    NOTHING_TO_CHANGE = "nothing to change"
    NO_MORE_VARIANTS = "no more variants"
    REJECTED = "rejected"
    RATED = "rated"

    @property
    def advice(self) -> str:
        """What happened, and what would give more copies."""
        return _ADVICE[self]


_ADVICE = {
    Shortfall.NOTHING_TO_CHANGE: "these methods found nothing that they could safely change; "
    "add others (see `reparley methods`), or give --values",
    Shortfall.NO_MORE_VARIANTS: "further draws repeated an original or an earlier copy; "
    "more --values or other methods would give new ones",
    Shortfall.REJECTED: "the guard refused the draws; "
    "mend the input's faults (see `reparley check`), lower the methods' rates, or add methods",
    Shortfall.RATED: "these methods would change the dialogues' ratings; the default recipe keeps them",
}


class Copied(Struct, omit_defaults=True, gc=False):
    """What came of one source. It has a share of each of `Summary`'s counts."""

    copies: list[Dialogue] = []
    claims: list[bytes] = []
    """The keys of the texts and ids that were taken to be new."""
    shortfall: Shortfall | None = None
    dropped: list[str] = []
    """A reason for each candidate."""
    refused: list[Rejection] = []
    faults: list[str] = []
    not_english: bool = False
    skipped_as_rated: list[str] = []
    short_in_english: bool = False
    short_of_values: bool = False
    user_turns: int = 0
    changed_turns: int = 0
    noisy_turns: int = 0


@dataclass
class Summary:
    """What one pass over a corpus was asked for, and what it made."""

    read: int = 0
    held_out: int = 0
    """Of those read, the development and test dialogues, which are never copied."""
    requested: int = 0
    new: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    """Candidates that were dropped, by reason. Most are made up for by another draw."""
    shortfall: Counter[Shortfall] = field(default_factory=Counter)
    """Copies that are missing, by cause."""
    methods: Counter[str] = field(default_factory=Counter)
    """The copies that each method changed."""
    input_faults: Counter[str] = field(default_factory=Counter)
    """Faults that the input already had, by kind."""
    not_english: int = 0
    """Of those read, the dialogues that English-only methods left alone."""
    skipped_as_rated: Counter[str] = field(default_factory=Counter)
    """The rated dialogues that each method left alone, as their ratings would no longer hold."""
    short: int = 0
    """Of those read, the dialogues that got too few copies."""
    short_openings: list[str] = field(default_factory=list)
    """What the user first says in the first few of them."""
    short_in_english: int = 0
    """Of those that got too few, the English ones."""
    short_of_values: int = 0
    """Of these, the ones that have no value to replace."""
    used_model: bool = False
    user_turns: int = 0
    """In the copies, as are the next two."""
    changed_turns: int = 0
    noisy_turns: int = 0
    examples: dict[tuple[str, str], list[Rejection]] = field(default_factory=dict)
    """The first few rejected candidates, by method and reason."""

    def add(self, source: Dialogue, copied: Copied, wanted: int) -> None:
        self.read += 1
        self.held_out += source.held_out
        self.requested += 0 if source.held_out else wanted
        self.new += len(copied.copies)
        if copied.shortfall:
            self.shortfall[copied.shortfall] += wanted - len(copied.copies)
            self.short += 1
            if len(self.short_openings) < _EXAMPLES:
                self.short_openings += [turn.text for turn in source.turns if turn.speaker == "user"][:1]
        methods = [name for copy in copied.copies if copy.origin for name in copy.origin.methods]
        for counts, names in (
            (self.methods, methods),
            (self.rejected, copied.dropped),
            (self.input_faults, copied.faults),
            (self.skipped_as_rated, copied.skipped_as_rated),
        ):
            for name in names:
                counts[name] += 1
        for rejection in copied.refused:
            if len(kept := self.examples.setdefault((rejection.method, rejection.reason), [])) < _EXAMPLES:
                kept.append(rejection)
        self.not_english += copied.not_english
        self.short_in_english += copied.short_in_english
        self.short_of_values += copied.short_of_values
        self.user_turns += copied.user_turns
        self.changed_turns += copied.changed_turns
        self.noisy_turns += copied.noisy_turns

    @property
    def changed_share(self) -> float:
        """The share of the copies' user turns that differ from their source."""
        return self.changed_turns / max(self.user_turns, 1)

    @property
    def noise_share(self) -> float:
        """The share of the copies' user turns that have a deliberate mistake."""
        return self.noisy_turns / max(self.user_turns, 1)

    @property
    def ratings_remark(self) -> str:
        """Which methods were skipped for the sake of ratings, if any were."""
        if not (skipped := self.skipped_as_rated):
            return ""
        names, dialogues = ", ".join(skipped), max(skipped.values())
        return f"Methods skipped, as they would change a rating: {names} (rated dialogues: {dialogues:,})"

    @property
    def suggestion(self) -> str:
        """Another recipe that would make up for missing copies, if there is one."""
        if self.used_model or not self.short_in_english:
            return ""
        advice = '--recipe neural rewords turns with a model (pip install ".[neural]")'
        if self.short_of_values:
            return (
                f"{self.short_of_values:,} of the dialogues that fell short have no slot value to replace; {advice}"
            )
        return advice

    def as_dict(self) -> dict[str, Any]:
        """Everything, as `--json` prints it."""
        return {name: count for name, count in vars(self).items() if name != "examples"} | {
            "changed_share": self.changed_share,
            "noise_share": self.noise_share,
            "advice": {cause: cause.advice for cause in self.shortfall},
            "suggestion": self.suggestion,
        }
