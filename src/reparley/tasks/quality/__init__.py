"""Dialogue quality: how a whole dialogue's raters would spread over the scale of each criterion."""

from collections.abc import Mapping
from typing import Any

from reparley.metrics.quality import QualityScorer
from reparley.tasks.quality.rating_task import RatingTask


class QualityTask(RatingTask):
    name = "quality"
    needs = "ratings of whole dialogues"
    scoring = QualityScorer
    models = {
        "quick": "reparley.tasks.quality.quick:QuickQuality",
        "paper": "reparley.tasks.quality.paper:PaperQuality",
        "bilstm": "reparley.tasks.quality.bilstm:BilstmQuality",
    }

    def definition(self, scores: Mapping[str, Any]) -> str:
        return (
            "NMD and RSNOD are DialEval's, as raw means over dialogues, so lower is better; the organisers' script "
            "prints -log2 of them. Spearman compares mean ratings. Worst tenth found is the share of the "
            f"worst-rated tenth that is in the predicted worst tenth: 0.1 by chance.{self.baselines(scores)}"
        )


TASK = QualityTask()
