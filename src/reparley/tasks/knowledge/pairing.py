"""Lines predictions up with the gold instances, and checks what they cite."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.knowledge import Snippets, instances
from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import InputError
from reparley.formats.dstc11.instances import NAME
from reparley.formats.dstc11.submission import lacks_logs


def lined_up(gold: Corpus, predictions: Corpus) -> tuple[Corpus, Corpus]:
    """The two, ready to be paired by id. DSTC11's files have no ids, so their instances go by position."""
    if predictions.format == NAME or lacks_logs(gold):
        logs = not (lacks_logs(gold) or lacks_logs(predictions))
        true, found = _numbered(gold, logs=logs), _numbered(predictions, logs=logs)
        if len(true) != len(found):
            source = gold.name or "the gold dialogues"
            problem = f"it has {len(found):,} predictions for the {len(true):,} instances of {source}"
            raise InputError(predictions.name, f"{problem}; the two are matched by position")
        gold, predictions = (
            replace(gold, parts=Corpus.of(true).parts),
            replace(predictions, parts=Corpus.of(found).parts),
        )
    if not gold.knowledge:
        return gold, predictions
    snippets = Snippets([*gold.knowledge, *(subject for dialogue in gold for subject in dialogue.knowledge)])
    return gold, predictions.through(lambda dialogues: _checked(dialogues, snippets, predictions.name))


def _numbered(corpus: Corpus, *, logs: bool) -> list[Dialogue]:
    cuts = ((dialogue, *instance) for dialogue in corpus for instance in instances(dialogue))
    return [
        Dialogue(str(number), (*_plain(history, logs), *filter(None, [answer])), knowledge=dialogue.knowledge)
        for number, (dialogue, history, answer) in enumerate(cuts, 1)
    ]


def _plain(history: Iterable[Turn], logs: bool) -> Iterable[Turn]:
    """Earlier responses are instances of their own, and must not count again."""
    return (Turn(turn.speaker, turn.text) for turn in history) if logs else [Turn("user", "")]


def _checked(dialogues: Iterable[Dialogue], snippets: Snippets, file: Path | str) -> Iterator[Dialogue]:
    for dialogue in dialogues:
        try:
            for turn in dialogue.turns:
                for cited in turn.citations:
                    snippets.text(cited)
        except ValueError as error:
            raise InputError(file, str(error), f"instance {dialogue.id}") from None
        yield dialogue
