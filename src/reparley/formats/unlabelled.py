"""Text to pre-train on: any corpus, Topical-Chat's conversations, or a `.txt` file with one utterance a line.

The last two have no labels and cannot be written, so they are not among the formats.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Raw, Struct

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Turn
from reparley.formats import jsonfile, registry, sources
from reparley.formats.api import read

_TOPICAL_CHAT = re.compile(rb'\{\s*"[^"]*"\s*:\s*\{.{0,2000}?"content"\s*:\s*\[\s*\{[^{}]*"message"', re.DOTALL)


class _Message(Struct):
    message: str


class _Conversation(Struct):
    content: list[_Message]


def read_unlabelled(path: Path) -> Corpus:
    """Of a Topical-Chat folder, `train.json` is read if it is there, and otherwise every file."""
    with sources.reading(path):
        if path.is_file() and sources.suffix(path) == ".txt":
            sources.check(path)
            if not any(registry.get(name).recognise(path) for name in registry.FORMATS):
                return _corpus(path, [path], _lines)
        elif path.is_file() or path.is_dir():
            files = sources.data_files(path, "train.json", _is_topical_chat)
            if files and _is_topical_chat(sources.head(files[0])):
                return _corpus(path, files, _conversations)
    return read(path)


def _is_topical_chat(head: bytes) -> bool:
    return bool(_TOPICAL_CHAT.match(head))


def _corpus(path: Path, files: list[Path], dialogues: Callable[[Path], Iterator[Dialogue]]) -> Corpus:
    inputs = tuple(dict.fromkeys([path, *files]))
    return Corpus(parts=lambda: (Part(str(file), dialogues(file)) for file in files), inputs=inputs)


def _lines(file: Path) -> Iterator[Dialogue]:
    for number, line in enumerate(sources.lines(file), 1):
        if line.strip():
            yield Dialogue(str(number), (Turn("user", line),))


def _conversations(file: Path) -> Iterator[Dialogue]:
    for name, raw in jsonfile.load(file, dict[str, Raw]).items():
        said = jsonfile.entry(file, f"dialogue {name}", raw, _Conversation).content
        yield Dialogue(name, tuple(Turn("system" if at % 2 else "user", s.message) for at, s in enumerate(said)))
