"""Knowledge-grounded responses: whether a turn seeks knowledge, which snippets answer it, and the answer."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.knowledge import QUOTED, REFERENCES, cited_domains, instances, is_response
from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import ReparleyError, unknown
from reparley.formats.dstc11.instances import without_idle_label
from reparley.formats.dstc11.submission import as_predictions, lacks_logs, require_logs
from reparley.metrics.knowledge import HEADLINES, KnowledgeScorer
from reparley.tasks.base import Aids, Task
from reparley.tasks.knowledge.checks import unreviewed
from reparley.tasks.knowledge.pairing import lined_up


class KnowledgeTask(Task):
    name = "knowledge"
    needs = "responses that draw on knowledge"
    features = ("citations",)
    compared = {"stages": "detect,select"}
    takes = ("meteor",)
    models = {
        "aspects": "reparley.tasks.knowledge.model:AspectModel",
        "cross-encoder": "reparley.tasks.knowledge.model:CrossEncoderModel",
    }

    def __init__(self, metric: str = HEADLINES[0]) -> None:
        self._metric = metric

    def is_labelled(self, dialogue: Dialogue) -> bool:
        return self.size(dialogue) > 0

    def require_labels(self, corpus: Corpus) -> None:
        require_logs(corpus)
        super().require_labels(corpus)

    def lined_up(self, gold: Corpus, predictions: Corpus) -> tuple[Corpus, Corpus]:
        if not lacks_logs(gold):
            self.require_labels(gold)
        return lined_up(gold, predictions)

    def remarks(self, corpus: Corpus) -> list[str]:
        return unreviewed(corpus.knowledge)

    def blind(self, dialogue: Dialogue) -> Dialogue:
        """A final response goes. Earlier ones stay as history, with nothing to tell them from other turns."""
        turns = dialogue.turns[:-1] if dialogue.turns and is_response(dialogue.turns[-1]) else dialogue.turns
        bare = tuple(_uncited(turn) if is_response(turn) or turn.citations else turn for turn in turns)
        return replace(without_idle_label(dialogue), turns=bare, domains=(), origin=None)

    def as_predictions(self, corpus: Corpus) -> Corpus:
        return as_predictions(super().as_predictions(corpus))

    def topics(self, dialogue: Dialogue) -> set[str]:
        return {domain for _, answer in instances(dialogue) for domain in cited_domains(answer)}

    def scorer(self, gold: Corpus, domains: Collection[str] = ()) -> KnowledgeScorer:
        return KnowledgeScorer(gold, domains, metric=self._metric)

    def measured_by(self, measure: str) -> "KnowledgeTask":
        if measure not in HEADLINES:
            raise ReparleyError(unknown("measure", measure, HEADLINES))
        return KnowledgeTask(measure)

    def aided_scorer(self, gold: Corpus, domains: Collection[str], aids: Aids) -> KnowledgeScorer:
        return KnowledgeScorer(gold, domains, meteor=aids.meteor)

    def definition(self, scores: Mapping[str, Any]) -> str:
        measures = (
            "The measures are DSTC11 Track 5's. Selection F1 is micro-averaged over snippets, and exact match is "
            "over the instances that have any, true or predicted. BLEU is sacreBLEU's, and ROUGE is the mean "
            f"F-measure with stemming{'; METEOR is version 1.5' if 'meteor' in scores else ''}. Responses are "
            "scored where both sides have one, and multiplied by detection F1."
        )
        if count := scores.get("misquoted"):
            measures += f' References that count as wrong only for having an id such as "1" in quotes: {count:,}.'
        return measures

    def size(self, dialogue: Dialogue) -> int:
        return sum(answer is not None for _, answer in instances(dialogue))


def _uncited(turn: Turn) -> Turn:
    extra = {key: value for key, value in (turn.extra or {}).items() if key not in (REFERENCES, QUOTED)}
    return replace(turn, citations=(), extra=extra or None)


TASK = KnowledgeTask()
