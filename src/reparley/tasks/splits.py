"""The training, development and test parts of a corpus that holds some of its dialogues out."""

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError, ReparleyError, unknown
from reparley.formats.wire import note

SPLITS = ("train", "dev", "test", "all")


def usual_split(corpus: Corpus) -> str:
    """What a model is run and scored on, unasked. Of several parts it is the last, and so never `train`."""
    found = set(map(_split_of, corpus))
    return max(found, key=SPLITS.index) if len(found) > 1 else "all"


def part(corpus: Corpus, split: str | None) -> Corpus:
    """The part that a user names, or else the usual one."""
    if (split := usual_split(corpus) if split is None else split) == "all":
        return corpus
    if split not in SPLITS:
        raise ReparleyError(unknown("split", str(split), SPLITS))
    if not any(named := _named(corpus, split)):
        found = " and ".join(sorted(set(map(_split_of, corpus)), key=SPLITS.index))
        problem = (
            f"it has no {split} part: all its dialogues count as {found}" if found else "there are no dialogues"
        )
        raise InputError(corpus.name, problem)
    return named


def own_part(corpus: Corpus, role: str) -> Corpus:
    """A corpus that is given as the `dev` or `test` set: that part of it, if it has a split of its own."""
    return part(corpus, role) if _is_mixed(corpus) else corpus


def held_out(corpus: Corpus, role: str) -> Corpus:
    """What a corpus holds out for `dev` or for `test`; all that it holds out, if it has none for that."""
    return named if any(named := _named(corpus, role)) else corpus.where(lambda dialogue: dialogue.held_out)


def _is_mixed(corpus: Corpus) -> bool:
    """Whether it has both training and held-out dialogues."""
    return len({dialogue.held_out for dialogue in corpus}) > 1


def _named(corpus: Corpus, split: str) -> Corpus:
    return corpus.where(lambda dialogue: _split_of(dialogue) == split)


def _split_of(dialogue: Dialogue) -> str:
    """Only MultiWOZ and ConvLab tell `dev` from `test`."""
    if not dialogue.held_out:
        return "train"
    name = str(note(dialogue.extra, "listed") or note(dialogue.extra, "data_split"))
    return "dev" if name.startswith(("val", "dev")) else "test"
