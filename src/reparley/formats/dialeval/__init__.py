"""The `dialeval` format: the JSON arrays of DCH-2 and the DialEval tasks.

A turn's utterances are the lines of its text. The annotators' choices are counted into ratings: `nugget` for
each turn, and the criteria `A`, `S` and `E` for the dialogue. Predictions are read and written as submissions.
"""

import re
from collections import ChainMap, Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, Literal

from msgspec import Raw

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Origin, Ratings, Turn, conversation
from reparley.errors import InputError
from reparley.formats import jsonfile, losses, sources
from reparley.formats.dialeval import submission
from reparley.formats.dialeval.labels import CRITERIA, NUGGET, NUGGETS, SCALE
from reparley.formats.output import Output
from reparley.formats.wire import Wire, note

_NAME = "dialeval"
_FILE = "dialeval.json"
FILES = (_FILE,)
LACKS = (*losses.TASK_LABELS, "intents of whole utterances", "system prompts", "citations", "held-out marks")


Annotation = dict[str, Any]
"""One annotator's `nugget` for each turn and `quality` by criterion. Either may be absent."""


class _Turn(Wire):
    sender: Literal["customer", "helpdesk"]
    utterances: list[str]


class _Entry(Wire):
    id: str | int
    turns: list[_Turn]
    annotations: list[Annotation] | None = None
    reparley_origin: Origin | None = None


def recognise(path: Path) -> bool:
    return sources.holds(path, _FILE, _fits)


def read(path: Path) -> Corpus:
    files = sources.require(path, _FILE, _fits)
    return Corpus(
        parts=lambda: (Part(str(file), _read_file(file)) for file in files),
        format=_NAME,
        inputs=tuple(dict.fromkeys([path, *files])),
    )


def write(corpus: Corpus, output: Output) -> None:
    lost, written = Counter[str](), 0
    with jsonfile.stream(output.main(_FILE), b"[]") as stream:
        for dialogue in corpus:
            turns = conversation(dialogue.turns)
            if note(dialogue.extra, submission.PREDICTED):
                stream.append(submission.encode(dialogue, turns))
                continue
            if len({turn.speaker for turn in turns}) < 2:
                lost["dialogues with one speaker"] += 1
                continue
            entry = _write_dialogue(dialogue, turns)
            if _count(entry.annotations or [], len(turns)) != _ratings(dialogue, turns):
                lost["ratings other than its own"] += 1
            stream.append(entry)
            written += 1
    if lost and not written:
        raise InputError(output.path, "dialeval needs a customer and a helpdesk, and no dialogue has both")
    if written:
        output.notes.extend((*losses.counted(_NAME, lost), *losses.companions(_NAME, corpus)))


def _fits(head: bytes) -> bool:
    speaks = re.search(rb'"sender"\s*:\s*"(?:customer|helpdesk)"', head) is not None
    return head.startswith(b"[") and (speaks or submission.fits(head))


def _read_file(path: Path) -> Iterator[Dialogue]:
    if not (entries := jsonfile.load(path, list[Raw])):
        raise InputError(path, sources.NO_DIALOGUES)
    shape: Any = submission.Submission if submission.fits(bytes(entries[0])) else _Entry
    for number, raw in enumerate(entries, 1):
        entry: _Entry | submission.Submission = jsonfile.entry(path, f"dialogue {number} of the list", raw, shape)
        try:
            yield _read_dialogue(entry) if isinstance(entry, _Entry) else submission.decode(entry)
        except ValueError as error:
            raise InputError(path, str(error), f"dialogue {entry.id}") from None


def _read_dialogue(entry: _Entry) -> Dialogue:
    if len({turn.sender for turn in entry.turns}) < 2:
        raise ValueError("it needs turns of both the customer and the helpdesk")
    quality, *nuggets = _count(entry.annotations or [], len(entry.turns))
    turns = tuple(map(_read_turn, entry.turns, nuggets))
    extra = {
        _NAME: entry.unknown,
        "annotations": entry.annotations,
        submission.NUMERIC_ID: isinstance(entry.id, int),
    }
    return Dialogue(str(entry.id), turns, ratings=quality, origin=entry.reparley_origin, extra=extra)


def _read_turn(turn: _Turn, ratings: Ratings | None) -> Turn:
    speaker: Literal["user", "system"] = "user" if turn.sender == "customer" else "system"
    for label in ratings[NUGGET] if ratings else ():
        if label not in NUGGETS[speaker]:
            raise ValueError(f"{label!r} is no nugget of the {turn.sender}'s; use {', '.join(NUGGETS[speaker])}")
    text, extra = "\n".join(turn.utterances), None
    if turn.unknown or text.count("\n") != len(turn.utterances) - 1:
        extra = {_NAME: turn.unknown, "utterance lines": [said.count("\n") + 1 for said in turn.utterances]}
    return Turn(speaker, text, ratings=ratings, extra=extra)


def _count(annotations: list[Annotation], turns: int) -> list[Ratings | None]:
    """The ratings of the dialogue and then of each turn."""
    nuggets = [one[NUGGET] for one in annotations if NUGGET in one]
    marks = [one["quality"] for one in annotations if "quality" in one]
    for labels in nuggets:
        if type(labels) is not list or len(labels) != turns:
            raise ValueError(f"it has {turns} turns, which the nugget list {labels!r} does not match")
    try:
        quality = {name: _tally([mark[name] for mark in marks]) for name in CRITERIA} if marks else {}
        by_turn: list[Ratings | None] = [{NUGGET: _tally(labels)} for labels in zip(*nuggets, strict=True)]
    except (KeyError, TypeError):
        raise ValueError("each quality needs a number for A, S and E, and each nugget must be a text") from None
    for name, counts in quality.items():
        for label in counts:
            if label not in SCALE:
                raise ValueError(f"the {name} score {label} is not a whole number from -2 to 2")
    return [quality or None, *(by_turn or [None] * turns)]


def _tally(labels: Sequence[object]) -> dict[str, float]:
    return {
        f"{label:g}" if isinstance(label, float) else str(label): labels.count(label)
        for label in dict.fromkeys(labels)
    }


def _ratings(dialogue: Dialogue, turns: tuple[Turn, ...]) -> list[Ratings | None]:
    return [dialogue.ratings or None, *(turn.ratings or None for turn in turns)]


def _write_dialogue(dialogue: Dialogue, turns: tuple[Turn, ...]) -> _Entry:
    """Annotators are written as the source had them, unless the ratings have changed since."""
    annotations = note(dialogue.extra, "annotations")
    fits = all(len(one.get(NUGGET, turns)) == len(turns) for one in annotations or ())
    if not fits or _count(annotations or [], len(turns)) != _ratings(dialogue, turns):
        annotations = _deal(dialogue, turns)
    return _Entry(
        submission.written_id(dialogue),
        [_write_turn(turn) for turn in turns],
        annotations,
        dialogue.origin,
        unknown=note(dialogue.extra, _NAME),
    )


def _write_turn(turn: Turn) -> _Turn:
    lines, sizes = turn.text.split("\n"), note(turn.extra, "utterance lines")
    if sizes is not None and sum(sizes) == (len(lines) if sizes or turn.text else 0):
        rest = iter(lines)
        lines = ["\n".join(islice(rest, size)) for size in sizes]
    return _Turn("customer" if turn.speaker == "user" else "helpdesk", lines, unknown=note(turn.extra, _NAME))


def _deal(dialogue: Dialogue, turns: tuple[Turn, ...]) -> list[Annotation]:
    """Annotators who between them give the counts. A task is left out unless all its ratings have as many."""

    def votes(ratings: Ratings | None, criterion: str, labels: Sequence[str]) -> list[str]:
        counts = (ratings or {}).get(criterion, {})
        return [label for label in labels for _ in range(int(counts.get(label, 0)))]

    marks = [list(map(int, votes(dialogue.ratings, name, SCALE))) for name in CRITERIA]
    nuggets = [votes(turn.ratings, NUGGET, NUGGETS[turn.speaker]) for turn in turns]
    tasks: list[list[Annotation]] = []
    if len(set(map(len, nuggets))) == 1:
        tasks.append([{NUGGET: list(labels)} for labels in zip(*nuggets, strict=True)])
    if len(set(map(len, marks))) == 1:
        tasks.append([{"quality": dict(zip(CRITERIA, one, strict=True))} for one in zip(*marks, strict=True)])
    return [dict(ChainMap(*answers)) for answers in zip_longest(*tasks, fillvalue={})]
