"""Nugget detection: how a dialogue's raters would label each of its turns."""

from collections.abc import Mapping
from typing import Any

from reparley.metrics.quality import NuggetScorer
from reparley.tasks.quality.rating_task import RatingTask


class NuggetTask(RatingTask):
    name = "nugget"
    needs = "nuggets, ratings or actions on turns"
    scoring = NuggetScorer
    models = {
        "quick": "reparley.tasks.quality.quick:QuickNuggets",
        "paper": "reparley.tasks.quality.paper:PaperNuggets",
        "bilstm": "reparley.tasks.quality.bilstm:BilstmNuggets",
    }

    def definition(self, scores: Mapping[str, Any]) -> str:
        return (
            "JSD and RNSS are DialEval's, as raw means over dialogues, so lower is better; the organisers' script "
            "prints -log2 of them. In a dialogue, each speaker whose turns are labelled counts equally. Actions "
            f"count toward the overall scores only if no turn is rated.{self.baselines(scores)}"
        )


TASK = NuggetTask()
