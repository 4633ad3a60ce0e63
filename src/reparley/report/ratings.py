"""Ratings as they are shown: each distribution as a row of bars, and dialogues in the order of their ratings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Ratings, conversation
from reparley.errors import InputError
from reparley.formats.dialeval.submission import PREDICTED
from reparley.formats.wire import note, noted
from reparley.metrics.scales import Question, Votes, mean_rating, scales_of
from reparley.report.tables import Table

if TYPE_CHECKING:
    from reparley.tasks.quality.ranking import Ranked

_BESIDE = "predicted ratings"
"""In the `extra` of a dialogue or turn, what is shown beside its own ratings."""
_BLOCKS = "▁▂▃▄▅▆▇█"
_MOST_BARS, _MOST_LABELS = 11, 4


class Chart(NamedTuple):
    """One distribution. An ordered scale has all its bars and a mean; other labels come likeliest first."""

    title: str
    bars: list[tuple[str, float]]
    mean: float | None

    def line(self) -> str:
        bars = (f"{label} {_BLOCKS[round(7 * share)] if share else '·'}{share:4.0%}" for label, share in self.bars)
        return "  ".join([self.title, *bars, *([] if self.mean is None else [f"mean {self.mean:.2f}"])])


def charts(dialogue: Dialogue) -> list[list[Chart]]:
    """Those of the whole dialogue, and then those of each turn."""
    own = "predicted" if note(dialogue.extra, PREDICTED) else "rated"
    parts = [("", dialogue.ratings, dialogue.extra), *((t.speaker, t.ratings, t.extra) for t in dialogue.turns)]
    return [
        [*_charts(own, speaker, ratings), *_charts("predicted", speaker, note(extra, _BESIDE))]
        for speaker, ratings, extra in parts
    ]


def with_predictions(corpus: Corpus, predictions: Corpus) -> Corpus:
    """The dialogues that have a prediction, each with it beside its own ratings."""
    by_id = {dialogue.id: dialogue for dialogue in predictions}
    if not any(dialogue.rated for dialogue in by_id.values()):
        raise InputError(predictions.name, "it has no predicted ratings or nuggets")
    if not any(dialogue.id in by_id for dialogue in corpus):
        raise InputError(
            predictions.name, f"no prediction has the id of a dialogue in {corpus.name or 'the input'}"
        )

    def beside(dialogue: Dialogue) -> Dialogue:
        predicted, said = by_id[dialogue.id], len(conversation(dialogue.turns))
        if (heard := len(conversation(predicted.turns))) not in (0, said):
            problem = f"its nugget list has {heard} entries, and the dialogue has {said} turns"
            raise InputError(predictions.name, problem, f"dialogue {dialogue.id}")
        rest = (turn.ratings for turn in conversation(predicted.turns))
        turns = (
            t if t.speaker == "instructions" else noted(t, **{_BESIDE: next(rest, None)}) for t in dialogue.turns
        )
        return noted(replace(dialogue, turns=tuple(turns)), **{_BESIDE: predicted.ratings})

    return corpus.through(lambda dialogues: (beside(dialogue) for dialogue in dialogues if dialogue.id in by_id))


def ranking_table(dialogues: Sequence["Ranked"]) -> Table:
    """With a column for each criterion, if there are several."""
    criteria = list(dialogues[0].criteria) if dialogues and len(dialogues[0].criteria) > 1 else []
    rows = [
        [one.id, *(f"{r:.3f}" for r in (one.rating, *(one.criteria[c] for c in criteria)))] for one in dialogues
    ]
    return Table(["Dialogue", "Rating", *criteria], rows)


def _charts(source: str, speaker: str, ratings: Ratings | None) -> Iterator[Chart]:
    for criterion, counts in (ratings or {}).items():
        if given := {label: count for label, count in counts.items() if count > 0}:
            (scale,) = scales_of([Votes(Question(criterion, speaker), counts)]).values()
            labels: Iterable[str] = sorted(given, key=lambda label: -given[label])[:_MOST_LABELS]
            if scale.ordered and len(scale.labels) <= _MOST_BARS:
                labels = scale.labels
            mean = mean_rating(given) if scale.ordered else None
            yield Chart(f"{source:<9} {criterion}", _bars(labels, given), mean)


def _bars(labels: Iterable[str], counts: Mapping[str, float]) -> list[tuple[str, float]]:
    return [(label, counts.get(label, 0) / sum(counts.values())) for label in labels]
