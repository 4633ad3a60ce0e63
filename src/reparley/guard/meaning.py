"""The guard on a passage that was said anew: checks on its words, then an entailment model on those that pass."""

import re
from collections.abc import Sequence

from reparley.backends.extras import require
from reparley.backends.memo import Memo
from reparley.dialogue.edit import Rewrite
from reparley.guard.cues import gist
from reparley.guard.evidence import Latitude, reject_words
from reparley.guard.passage import Passage

JUDGE = "cross-encoder/nli-MiniLM2-L6-H768"
ENTAILMENT = 0.5

_COURTESY = re.compile(
    r"[ ,]*\b(?:please|kindly|also|really|actually|(?:very|so) much|a lot(?! of)|for now|(?<=good )to me)\b", re.I
)
"""The model holds that "thank you" does not entail "thank you very much", so it is not shown these."""


class MeaningGuard:
    """With no `judge`, it makes the checks on words alone and needs no model."""

    def __init__(
        self,
        value_words: frozenset[str],
        judge: str = JUDGE,
        entailment: float = ENTAILMENT,
        latitude: Latitude = Latitude.FREE,
    ) -> None:
        self._value_words, self._entailment, self._latitude, self._judge = value_words, entailment, latitude, None
        if judge:
            require("neural", "the guard on meaning")
            from reparley.backends.entailment import load

            self._judge = Memo(load(judge).chances)

    def reject(self, proposals: Sequence[tuple[Passage, Rewrite]]) -> list[str | None]:
        """For each rewrite, why it may not mean what its passage does, or None."""
        reasons = [reject_words(*proposal, self._value_words, self._latitude) for proposal in proposals]
        if self._judge is None:
            return reasons
        pairs = {at: _plain(*proposal) for at, proposal in enumerate(proposals) if not reasons[at]}
        pairs = {at: pair for at, pair in pairs.items() if gist(pair[0]) != gist(pair[1])}
        for reason in ("meaning added", "meaning lost"):  # each text must follow from the other
            for at, chance in zip(pairs, self._judge(list(pairs.values())), strict=True):
                reasons[at] = reason if chance < self._entailment else None
            pairs = {at: (second, first) for at, (first, second) in pairs.items() if not reasons[at]}
        return reasons


def _plain(passage: Passage, rewrite: Rewrite) -> tuple[str, str]:
    return _COURTESY.sub("", passage.text).lstrip(" ,"), _COURTESY.sub("", passage.spell(rewrite)).lstrip(" ,")
