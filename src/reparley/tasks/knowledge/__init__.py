"""Knowledge-grounded responses: whether a turn seeks knowledge, which snippets answer it, and the answer."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.knowledge import QUOTED, REFERENCES, cited_domains, instances, is_response
from reparley.dialogue.model import Dialogue, Turn
from reparley.formats.dstc11.instances import without_idle_label
from reparley.formats.dstc11.submission import as_predictions, require_logs
from reparley.metrics.knowledge import KnowledgeScorer
from reparley.tasks.base import Aids, Task


class KnowledgeTask(Task):
    name = "knowledge"
    needs = "responses that draw on knowledge"
    features = ("citations",)
    takes = ("meteor",)
    models = {
        "aspects": "reparley.tasks.knowledge.model:AspectModel",
        "cross-encoder": "reparley.tasks.knowledge.model:CrossEncoderModel",
    }

    def is_labelled(self, dialogue: Dialogue) -> bool:
        return self.size(dialogue) > 0

    def require_labels(self, corpus: Corpus) -> None:
        require_logs(corpus)
        super().require_labels(corpus)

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
        return KnowledgeScorer(gold, domains)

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
