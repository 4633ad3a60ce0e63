"""`score`: gold dialogues and predictions in, and the task's measures out."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator
from operator import attrgetter
from typing import Any

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.dialogue.words import fold
from reparley.errors import InputError
from reparley.metrics.tally import Scorer, Tally
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.tasks import find_task

Pairing = Callable[[Dialogue], str]
"""What a dialogue shares with its prediction. Predictions that went through a file need the task's `key`."""
_ID: Pairing = attrgetter("id")


def score(task: str, gold: CorpusLike, predictions: CorpusLike, *, domains: Collection[str] = ()) -> dict[str, Any]:
    """The task's measures, from 0 to 1, overall and by domain and slot. `domains` limits them to those."""
    job, gold = find_task(task), as_corpus(gold)
    job.require_labels(gold)
    scorer = job.scorer(gold, [domains] if isinstance(domains, str) else domains)
    return scorer.scores(total_of(scorer, gold, as_corpus(predictions), job.key))


def total_of(scorer: Scorer, gold: Corpus, predictions: Corpus, key: Pairing = _ID) -> Tally:
    total = Tally()
    for pair in paired(gold, predictions, key):
        total.update(scorer.tally(*pair))
    return total


def paired(gold: Corpus, predictions: Corpus, key: Pairing = _ID) -> Iterator[tuple[Dialogue, Dialogue]]:
    """Each gold dialogue with the prediction that has its key. Whatever does not match up raises `InputError`."""
    file = predictions.inputs[0] if predictions.inputs else ""
    unread, early = iter(predictions), defaultdict[str, deque[Dialogue]](deque)
    for dialogue in gold:
        while (wanted := key(dialogue)) not in early:
            if (predicted := next(unread, None)) is None:
                raise InputError(file, "there is no prediction for it", f"dialogue {dialogue.id}")
            early[key(predicted)].append(predicted)
        predicted = early[wanted].popleft()
        if not early[wanted]:
            del early[wanted]
        if problem := _mismatch(dialogue, predicted):
            raise InputError(file, problem, f"dialogue {dialogue.id}")
        yield dialogue, predicted
    if extra := next((waiting[0] for waiting in early.values()), None) or next(unread, None):
        raise InputError(file, "the gold dialogues lack it, or have it less often", f"dialogue {extra.id}")


def _mismatch(gold: Dialogue, predicted: Dialogue) -> str | None:
    said, heard = ([turn.text for turn in d.turns if turn.speaker == "user"] for d in (gold, predicted))
    if len(said) != len(heard):
        return f"it has {len(heard)} user turns, and the gold dialogue has {len(said)}"
    for true, other in zip(said, heard, strict=True):
        if other and other != true and fold(other) != fold(true):
            return f"it says {other!r} where the gold dialogue says {true!r}"
    return None
