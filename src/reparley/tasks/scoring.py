"""`score`: gold dialogues and predictions in, and the task's measures out."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.dialogue.words import fold
from reparley.errors import InputError, ReparleyError
from reparley.formats.wire import SUBMITTED, note
from reparley.metrics.tally import Scorer, Tally, groups
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.tasks import find_task
from reparley.tasks.base import Aids
from reparley.tasks.splits import part, usual_split

Pairing = Callable[[Dialogue], str]
"""What a dialogue shares with its prediction. Predictions that went through a file need the task's `key`."""
_ID: Pairing = attrgetter("id")


def score(
    task: str,
    gold: CorpusLike,
    predictions: CorpusLike,
    *,
    domains: Collection[str] = (),
    split: str | None = None,
    meteor: bool = False,
    train: CorpusLike | None = None,
    booked: str | PathLike[str] | None = None,
) -> dict[str, Any]:
    """The task's measures, from 0 to 1, overall and by domain and slot.

    Args:
        domains: Score only the labels of these, in the dialogues that have any of them.
        split: The part of `gold` to score, as for `predict`. Predictions for the rest are passed over.
        meteor: For `knowledge`, add METEOR 1.5, which needs Java.
        train: For `quality` and `nugget`, the dialogues that the constant baselines are fitted on.
        booked: For `agent`, a file with the standard evaluation's booking flags.
    """
    job, gold = find_task(task), as_corpus(gold)
    gold = part(gold, split := usual_split(gold) if split is None else split)
    domains = [domains] if isinstance(domains, str) else domains
    gold, predictions = job.lined_up(gold, as_corpus(predictions))
    aids = Aids(meteor, None if train is None else as_corpus(train), None if booked is None else Path(booked))
    for name, given in aids._asdict().items():
        if given and name not in job.takes:
            raise ReparleyError(f"--{name} plays no part in scoring the {task} task")
    scorer = job.aided_scorer(gold, domains, aids)
    pairs = paired(gold, predictions, job.key, spare=split != "all")
    try:
        total = total_of(scorer, pairs, on_topic=bool(domains))
    except InputError as error:
        raise InputError(error.path or predictions.name, error.problem, error.place) from None
    if not total:
        raise InputError(gold.name, f"no dialogue is about {' or '.join(domains)}")
    return scorer.scores(total)


def total_of(scorer: Scorer, pairs: Iterable[tuple[Dialogue, Dialogue]], *, on_topic: bool = False) -> Tally:
    """`on_topic` leaves out dialogues that have none of the scorer's domains, in which silence is always right."""
    total = Tally()
    for pair in pairs:
        tally = scorer.tally(*pair)
        if not on_topic or groups(tally, "domains"):
            total.update(tally)
    return total


def paired(
    gold: Corpus, predictions: Corpus, key: Pairing = _ID, *, spare: bool = False
) -> Iterator[tuple[Dialogue, Dialogue]]:
    """Each gold dialogue with the prediction that has its key.

    Whatever does not match up raises `InputError`, but `spare` allows predictions to be left over.
    """
    file = predictions.name
    unread, early = iter(predictions), defaultdict[str, deque[Dialogue]](deque)
    for dialogue in gold:
        while (wanted := key(dialogue)) not in early:
            if (predicted := next(unread, None)) is None:
                raise InputError(file, "there is no prediction for it", _named(dialogue))
            early[key(predicted)].append(predicted)
        predicted = early[wanted].popleft()
        if not early[wanted]:
            del early[wanted]
        if problem := _mismatch(dialogue, predicted):
            raise InputError(file, problem, f"dialogue {dialogue.id}")
        yield dialogue, predicted
    if spare:
        return
    if extra := next((waiting[0] for waiting in early.values()), None) or next(unread, None):
        raise InputError(file, "the gold dialogues lack it, or have it less often", _named(extra))


def _named(dialogue: Dialogue) -> str:
    """A lone utterance's number says little, as the two files may order them differently."""
    text = dialogue.turns[0].text if len(dialogue.turns) == 1 else ""
    return f"dialogue {dialogue.id} ({text[:80]!r})" if text else f"dialogue {dialogue.id}"


def _mismatch(gold: Dialogue, predicted: Dialogue) -> str | None:
    if note(predicted.extra, SUBMITTED):  # a submission lacks the user's text
        return None
    said, heard = ([turn.text for turn in d.turns if turn.speaker == "user"] for d in (gold, predicted))
    if len(said) != len(heard):
        return f"it has {len(heard)} user turns, and the gold dialogue has {len(said)}"
    for true, other in zip(said, heard, strict=True):
        if other and other != true and fold(other) != fold(true):
            return f"it says {other!r} where the gold dialogue says {true!r}"
    return None
