"""The guard on a passage that was said anew: checks on its words, then an entailment model on those that pass."""

from collections.abc import Sequence

from reparley.backends.extras import require
from reparley.dialogue.edit import Rewrite
from reparley.guard.evidence import reject_words
from reparley.guard.passage import Passage

JUDGE = "cross-encoder/nli-MiniLM2-L6-H768"
ENTAILMENT = 0.8


class MeaningGuard:
    """With no `judge`, it makes the checks on words alone and needs no model."""

    def __init__(
        self, value_words: frozenset[str], judge: str = JUDGE, entailment: float = ENTAILMENT, strict: bool = False
    ) -> None:
        self._strict = strict
        self._value_words, self._entailment, self._judge = value_words, entailment, None
        if judge:
            require("neural", "the guard on meaning")
            from reparley.backends import entailment as backend

            self._judge = backend.load(judge)

    def reject(self, proposals: Sequence[tuple[Passage, Rewrite]]) -> list[str | None]:
        """For each rewrite, why it may not mean what its passage does, or None."""
        reasons = [
            reject_words(passage, rewrite, self._value_words, self._strict) for passage, rewrite in proposals
        ]
        if self._judge is None:
            return reasons
        pairs = {at: (p.text, p.spell(rewrite)) for at, (p, rewrite) in enumerate(proposals) if not reasons[at]}
        for reason in ("meaning added", "meaning lost"):  # each text must follow from the other
            chances = dict(zip(pairs, self._judge.chances(list(pairs.values())), strict=True))
            for at in pairs:
                reasons[at] = reason if chances[at] < self._entailment else None
            pairs = {at: (second, first) for at, (first, second) in pairs.items() if not reasons[at]}
        return reasons
