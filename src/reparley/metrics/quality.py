"""The two scorers of ratings: of whole dialogues by NMD and RSNOD, and of turns by JSD and RNSS."""

from statistics import fmean
from typing import Any

from reparley.dialogue.model import Dialogue
from reparley.metrics.distances import Shares, jsd, nmd, rnss, rsnod
from reparley.metrics.ranks import spearman, worst_tenth_found
from reparley.metrics.ratings import Pair, RatingScorer
from reparley.metrics.scales import mean_rating, votes_on_dialogue, votes_on_turns
from reparley.metrics.tally import Tally

_FAR = 1 / 8
"""The share of its scale by which a mean rating must be off to be shown as a mistake."""


class QualityScorer(RatingScorer):
    """It also says how well the predictions' mean ratings order the dialogues."""

    metric = "mean_nmd"
    distances = {"mean_nmd": nmd, "mean_rsnod": rsnod}
    votes = votes_on_dialogue

    def tally(self, gold: Dialogue, predicted: Dialogue) -> Tally:
        tally = super().tally(gold, predicted)
        for pair in self.pairs(gold, predicted):
            tally["means", pair.votes.question.criterion, *(f"{mean:.6f}" for mean in self._means(pair))] += 1
        return tally

    def scores(self, total: Tally) -> dict[str, Any]:
        found = super().scores(total)
        for criterion, own in found["criteria"].items():
            means = {(float(k[2]), float(k[3])): n for k, n in total.items() if k[:2] == ("means", criterion)}
            own["spearman"] = spearman(means) if means else None
            own["worst_tenth_found"] = worst_tenth_found(means) if means else None
        for name in ("spearman", "worst_tenth_found"):
            known = [own[name] for own in found["criteria"].values() if own[name] is not None]
            found[name] = fmean(known) if known else None
        for scores in (found, *found.get("baselines", {}).values()):
            for name in ("nmd", "rsnod"):
                scores[name] = {criterion: own[f"mean_{name}"] for criterion, own in scores["criteria"].items()}
        return found

    def mistake(self, pair: Pair) -> tuple[str, str, str] | None:
        labels, (true, predicted) = self.scales[pair.votes.question].labels, self._means(pair)
        if abs(predicted - true) <= _FAR * (float(labels[-1]) - float(labels[0])):
            return None
        return "too high" if predicted > true else "too low", f"{true:.2f}", f"{predicted:.2f}"

    def _means(self, pair: Pair) -> list[float]:
        labels = self.scales[pair.votes.question].labels
        return [mean_rating(dict(zip(labels, side, strict=True))) for side in (pair.true, pair.predicted)]


class NuggetScorer(RatingScorer):
    """Actions count toward the overall scores only in a corpus whose turns have no ratings."""

    metric = "jsd"
    distances = {"jsd": jsd, "rnss": rnss}
    votes = votes_on_turns

    def mistake(self, pair: Pair) -> tuple[str, str, str] | None:
        labels, chosen = self.scales[pair.votes.question].labels, _top(pair.predicted)
        if pair.true[chosen] == max(pair.true):
            return None
        return "wrong value", labels[_top(pair.true)], labels[chosen] if chosen < len(labels) else "another label"


def _top(some: Shares) -> int:
    return some.index(max(some))
