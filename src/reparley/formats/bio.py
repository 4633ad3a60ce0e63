"""The `bio` format, as ATIS and SNIPS ship: a folder whose `seq.in`, `seq.out` and `label` agree line by line."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import islice, zip_longest
from pathlib import Path

from reparley.dialogue import limits
from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import InputError
from reparley.formats import sources
from reparley.formats.output import Output
from reparley.formats.utterances import tags
from reparley.formats.utterances.examples import BEYOND_TAGS, Ledger, examples
from reparley.formats.wire import note

FILES = _TEXTS, _TAGS, _INTENTS = ("seq.in", "seq.out", "label")
LACKS = BEYOND_TAGS

_NAME = "bio"
_NO_INTENT = "UNK"
_SAMPLE = 1000
_LEAD = re.compile(r"\A[\s\ufeff]+")


def recognise(path: Path) -> bool:
    return (path.is_dir() or sources.name(path) in FILES) and sources.find(_folder(path), _TEXTS) is not None


def read(path: Path) -> Corpus:
    found = {name: file for name in FILES if (file := sources.find(_folder(path), name))}
    for name in (_TEXTS, _TAGS):
        if name not in found:
            raise InputError(_folder(path), f"this folder has no {name}")
    files = list(found.values())
    if not sources.head(files[0]):
        raise InputError(files[0], "the file is empty")
    scheme = tags.scheme_of(map(str.split, islice(sources.lines(files[1]), _SAMPLE)))
    return Corpus(
        parts=lambda: [Part(str(files[0]), _dialogues(files))],
        format=_NAME,
        inputs=tuple(dict.fromkeys([path, *files])),
        extra={_NAME: scheme},
    )


def write(corpus: Corpus, output: Output) -> None:
    if not output.is_folder:
        raise InputError(output.path, f"bio is a folder of {', '.join(FILES)}; name an output without a suffix")
    scheme, tokeniser, ledger = note(corpus.extra, _NAME, "IOB2"), tags.Tokeniser(), Ledger(output)
    any_intent = False
    with ExitStack() as stack:
        texts, taggings, intents = (
            stack.enter_context(output.companion(name).open("w", encoding="utf-8", newline="")) for name in FILES
        )
        for dialogue in corpus:
            as_read = note(dialogue.extra, _NAME)
            for id, turn in examples(dialogue):
                with ledger.writing(id):
                    if as_read and _fit(as_read, turn):
                        tokens, tagged = turn.text.split(), as_read.split()
                    else:
                        ranges = tokeniser.cut(turn, tokenised=as_read is not None)
                        tokens, tagged = [turn.text[a:b] for a, b in ranges], tags.write(turn, ranges, scheme)
                    if len(text := " ".join(tokens)) > limits.TURN_LENGTH:
                        raise tags.TagError(f"with spaces between its tokens, {limits.TOO_LONG}")
                    texts.write(f"{text}\n")
                    taggings.write(f"{' '.join(tagged)}\n")
                    intents.write(f"{' '.join(turn.intent.split()) or _NO_INTENT}\n")
                    any_intent |= bool(turn.intent)
    ledger.close()
    if not any_intent:
        output.companion(_INTENTS).unlink()


def _folder(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _fit(tagged: str, turn: Turn) -> bool:
    """Whether the tags that were read are true of a turn, so that they can stay with their quirks."""
    with suppress(tags.TagError):
        return tags.spaced(turn.text.split(), tagged, turn.intent) == turn
    return False


def _dialogues(files: list[Path]) -> Iterator[Dialogue]:
    filled = [filter(None, map(_trimmed, sources.lines(file))) for file in files]
    for number, lines in enumerate(zip_longest(*filled), 1):
        if None in lines:
            other = next(file for file, line in zip(files, lines, strict=True) if line)
            problem = f"it ends after {number - 1:,} examples, and {other.name} goes on"
            raise InputError(files[lines.index(None)], problem)
        if len(lines[0]) > limits.TURN_LENGTH:
            raise InputError(files[0], limits.TOO_LONG, _place(files[0], number))
        try:
            turn = tags.spaced(lines[0].split(), lines[1], " ".join(lines[2].split()) if lines[2:] else "")
        except tags.TagError as error:
            raise InputError(files[1], str(error), _place(files[1], number)) from None
        yield Dialogue(str(number), (turn,), (), None, None, False, None, {_NAME: lines[1]})


def _trimmed(line: str) -> str:
    """A byte order mark after spaces would be lost once the line is written without them."""
    return _LEAD.sub("", line).rstrip()


def _place(file: Path, example: int) -> str:
    numbers = (number for number, line in enumerate(sources.lines(file), 1) if line.strip())
    return f"line {next(islice(numbers, example - 1, None))}"
