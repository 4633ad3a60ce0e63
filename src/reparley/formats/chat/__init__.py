"""The `chat` format: OpenAI-style JSON Lines for fine-tuning, one transcript a line.

A call's `arguments` is JSON inside a string, and so, often, is a tool's answer. The fine-tuning validator refuses
keys that it does not know, so ids and origins go in a file beside the output.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import jsonfile, sources
from reparley.formats.chat.adopt import adopt_all
from reparley.formats.chat.decode import Decoder, MalformedError
from reparley.formats.chat.encode import encode
from reparley.formats.output import Output

_FILE = "chats.jsonl"
FILES = (_FILE,)
LACKS = (
    "origin",
    "spans, acts and states",
    "goals",
    "intents of whole utterances",
    "citations",
    "ratings",
    "held-out marks",
)


def recognise(path: Path) -> bool:
    return sources.holds(path, _FILE, _fits)


def read(path: Path) -> Corpus:
    files = sources.require(path, _FILE, _fits)
    prefixes = {file: f"{Path(sources.name(file)).stem}/" if len(files) > 1 else "" for file in files}
    return Corpus(
        parts=lambda: (Part(str(file), _read_file(file, prefixes[file])) for file in files),
        format="chat",
        inputs=tuple(dict.fromkeys([path, *files])),
    )


def write(corpus: Corpus, output: Output) -> None:
    unanswered = 0
    with output.main(_FILE).open("wb", buffering=1 << 18) as file:
        for dialogue in adopt_all(corpus):
            unanswered += all(turn.speaker != "system" for turn in dialogue.turns)
            file.write(msgspec.json.encode(encode(dialogue)) + b"\n")
    if unanswered:
        output.notes.append(f"{unanswered:,} dialogues have no message of the assistant's, which fine-tuning needs")


def _fits(head: bytes) -> bool:
    opens_messages = re.search(rb'"messages"\s*:\s*\[\s*\{', head)
    return head[:1] in (b"{", b"[") and opens_messages is not None and b'"role"' in head


def _read_file(path: Path, prefix: str) -> Iterator[Dialogue]:
    """A transcript without an id of its own is named by its number, which blank lines do not change."""
    if re.match(rb"\[|\{\s*\n", sources.head(path)):
        raise InputError(
            path, "a chat file has one whole transcript a line; `jq -c` (`jq -c '.[]'` for a list) makes one"
        )
    decoder, count = Decoder(), 0
    for number, line in enumerate(sources.lines(path), 1):
        if not line or line.isspace():
            continue
        count += 1
        try:
            yield decoder.decode(line, f"{prefix}{count}")
        except MalformedError as error:
            raise InputError(path, error.problem, f"line {number}, {error.place}") from None
        except jsonfile.FAULTS as error:
            raise jsonfile.fault(path, error, line.encode(), place=f"line {number}", line=number) from None
    if not count:
        raise InputError(path, sources.NO_DIALOGUES)
