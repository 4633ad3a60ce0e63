"""The `dstc11` format: `logs.json`, `labels.json` and `knowledge.json` of DSTC11 Track 5.

An instance is a dialogue. If it seeks knowledge, its response is a last turn of the system's, with citations.
Instances are numbered from 1. A labels file on its own is a submission.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from msgspec import Raw

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.knowledge import Additions, Snippets
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import jsonfile, losses, sources
from reparley.formats.dstc11.instances import NAME, Entry, Label, Said, read_instance, write_instances
from reparley.formats.dstc11.knowledge import read_knowledge, write_knowledge
from reparley.formats.dstc11.submission import (
    UNLABELLED,
    is_predicted,
    is_submission,
    read_submission,
    require_logs,
)
from reparley.formats.output import Output
from reparley.formats.wire import note

FILES = (_LOGS := "logs.json", _LABELS := "labels.json", _KNOWLEDGE := "knowledge.json")
LACKS = (
    *losses.TASK_LABELS,
    "intents of whole utterances",
    "system prompts",
    "ratings",
    "held-out marks",
    "origin",
)


def recognise(path: Path) -> bool:
    return sources.holds(path, _LOGS, _fits) or _logs_of(path) != path or is_submission(path)


def read(path: Path) -> Corpus:
    if _logs_of(path) == path and is_submission(path):
        return read_submission(path)
    logs, *others = sources.require(_logs_of(path), _LOGS, _fits)
    if others:
        raise InputError(path, f"this folder holds several logs; give one, such as {logs}")
    name = sources.name(logs)
    labels = sources.find(logs.parent, name.replace("logs", "labels")) if "logs" in name else None
    base = sources.companion(logs, _KNOWLEDGE)
    if labels and not base:
        raise InputError(labels, f"it refers to {_KNOWLEDGE}, which is not in its folder or the two above")
    knowledge = read_knowledge(base) if base else []
    snippets = Snippets(knowledge)
    return Corpus(
        parts=lambda: [Part(str(logs), _read_instances(logs, labels, snippets))],
        knowledge=knowledge,
        format=NAME,
        inputs=tuple(dict.fromkeys(filter(None, (path, logs, labels, base)))),
        extra=None if labels else {UNLABELLED: True},
    )


def write(corpus: Corpus, output: Output) -> None:
    require_logs(corpus)
    knowledge, lost = Additions(corpus.knowledge), Counter[str]()
    instances = _instances(map(knowledge.take, corpus), output, lost)
    if output.is_folder:
        _write_folder(instances, knowledge, output, labelled=not note(corpus.extra, UNLABELLED))
    elif is_predicted(corpus):
        with jsonfile.stream(output.main(_LABELS), b"[]") as labels:
            for _, label in instances:
                labels.append(label)
    else:
        folder = output.path.with_suffix("").name
        raise InputError(output.path, f"dstc11 is three files, {', '.join(FILES)}; name a folder, such as {folder}")
    output.notes.extend((*losses.counted(NAME, lost), *losses.companions(NAME, corpus)))


def _instances(dialogues: Iterable[Dialogue], output: Output, lost: Counter[str]) -> Iterator[Entry]:
    for dialogue in dialogues:
        try:
            yield from write_instances(dialogue, lost)
        except ValueError as error:
            raise InputError(output.path, str(error), f"dialogue {dialogue.id}") from None


def _write_folder(instances: Iterable[Entry], knowledge: Additions, output: Output, *, labelled: bool) -> None:
    with ExitStack() as files:
        logs = files.enter_context(jsonfile.stream(output.main(_LOGS), b"[]"))
        labels = files.enter_context(jsonfile.stream(output.companion(_LABELS), b"[]")) if labelled else None
        for log, label in instances:
            logs.append(log)
            if labels:
                labels.append(label)
    if knowledge.subjects or labelled:
        write_knowledge(knowledge.subjects, output.companion(_KNOWLEDGE))


def _fits(head: bytes) -> bool:
    return re.match(rb"\[\s*\[\s*\{", head) is not None and re.search(rb'"speaker"\s*:\s*"[US]"', head) is not None


def _logs_of(path: Path) -> Path:
    """The logs, if `path` is their labels."""
    return (sources.name(path) == _LABELS and sources.find(path.parent, _LOGS)) or path


def _read_instances(logs: Path, labels: Path | None, snippets: Snippets) -> Iterator[Dialogue]:
    histories = jsonfile.load(logs, list[Raw])
    answers = jsonfile.load(labels, list[Raw]) if labels else histories
    if not histories:
        raise InputError(logs, sources.NO_DIALOGUES)
    if len(answers) != len(histories):
        problem = f"it has {len(answers):,} labels for the {len(histories):,} instances of {logs.name}"
        raise InputError(labels or logs, f"{problem}; the two are matched by position")
    for number, (history, answer) in enumerate(zip(histories, answers, strict=True), 1):
        place = f"instance {number}"
        log = jsonfile.entry(logs, place, history, list[Said])
        if not log or log[-1].speaker != "U":
            raise InputError(logs, "a log must end with a turn of the user's", place)
        label = jsonfile.entry(labels, place, answer, Label) if labels else None
        try:
            yield read_instance(str(number), log, label, snippets)
        except ValueError as error:
            raise InputError(labels or logs, str(error), place) from None
