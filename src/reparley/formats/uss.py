"""The `uss` format: the tab-separated files of User Satisfaction Simulation.

A line has a speaker, a text, an action, the raters' marks and, in JDDC, their explanations. The action is the
turn's `intent`. A `USER` line that says `OVERALL` rates the whole dialogue. Dialogues are numbered from 1.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

from reparley.dialogue import limits
from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Extra, Ratings, Speaker, Turn
from reparley.errors import InputError
from reparley.formats import losses, sources
from reparley.formats.output import Output
from reparley.formats.wire import note

CRITERION = "satisfaction"
SCALE = ("1", "2", "3", "4", "5")

_FILE = "dialogues.txt"
FILES = (_FILE, "CCPE.txt", "JDDC.txt", "MWOZ.txt", "ReDial.txt", "ReDial-action.txt", "SGD.txt")
LACKS = (*losses.TASK_LABELS, "system prompts", "citations", "held-out marks", "origin")

_OVERALL = "OVERALL"
_SPEAKERS: dict[str, Speaker] = {"USER": "user", "SYSTEM": "system"}
_RATED = re.compile(rb"(?<![^\r\n])(?i: *USER *)\tOVERALL(?![^\t\r\n])")
_BREAKS = re.compile(r"[\t\r\n\0]+")


def recognise(path: Path) -> bool:
    return sources.holds(path, _FILE, _fits)


def read(path: Path) -> Corpus:
    files = sources.require(path, _FILE, _fits)
    prefixes = {file: f"{Path(sources.name(file)).stem}-" if files[1:] else "" for file in files}
    return Corpus(
        parts=lambda: (Part(str(file), _read_file(file, prefix)) for file, prefix in prefixes.items()),
        format="uss",
        inputs=tuple(dict.fromkeys([path, *files])),
        extra={"uss files": [sources.name(file) for file in files]} if files[1:] else None,
    )


def write(corpus: Corpus, output: Output) -> None:
    lost, files = Counter[str](), note(corpus.extra, "uss files", ())
    merged = bool(files) and not output.is_folder
    for part in corpus.parts():
        name = sources.part_name(part.file)
        target = output.main(name if name in files else _FILE)
        with target.open("a", encoding="utf-8", newline="\n") as file:
            for dialogue in part.dialogues:
                file.write("\n" + "".join(_lines(dialogue, merged)))
                lost.update(_losses(dialogue))
    output.notes.extend(losses.counted("uss", lost))
    output.notes.extend(losses.companions("uss", corpus))


def _fits(head: bytes) -> bool:
    return re.match(rb"(?:USER|SYSTEM) *\t[^\t\r\n]*\t", head, re.IGNORECASE) is not None


def _read_file(path: Path, prefix: str) -> Iterator[Dialogue]:
    turns: list[Turn] = []
    count, rated = 0, _RATED.search(sources.head(path))
    for number, line in enumerate(chain(sources.lines(path), [""]), 1):
        if line and not line.isspace():
            try:
                turn = _read_turn(line)
            except ValueError as error:
                raise InputError(path, str(error), f"line {number}") from None
            if turn.text != _OVERALL or turn.speaker != "user":
                turns.append(turn)
                if len(turns) > limits.TURNS:
                    raise InputError(path, limits.TOO_MANY_TURNS, f"line {number}")
                continue
            if not turns:
                raise InputError(
                    path, "OVERALL rates the turns just above it, and there are none", f"line {number}"
                )
            ratings, extra = turn.ratings, {"overall": turn.intent, **(turn.extra or {})}
        elif turns and rated:
            problem = "a dialogue ends here without the OVERALL line that others have; add one, or join its halves"
            raise InputError(path, problem, f"line {number}")
        elif turns:
            ratings, extra = None, {"overall": None}
        else:
            continue
        count += 1
        yield Dialogue(f"{prefix}{count}", tuple(turns), ratings=ratings, extra=extra)
        turns = []
    if not count:
        raise InputError(path, sources.NO_DIALOGUES)


def _read_turn(line: str) -> Turn:
    cells = line.split("\t")
    if len(cells) < 4:  # Editors strip the tabs from the end of a line.
        if len(cells) < 2:
            raise ValueError("expected a speaker, a text, an action and ratings, with tabs between them")
        cells += [""] * (4 - len(cells))
    if (speaker := _SPEAKERS.get(cells[0]) or _SPEAKERS.get(cells[0].strip().upper())) is None:
        raise ValueError(f"the speaker is {cells[0]!r}, not USER or SYSTEM")
    ratings, extra = _read_marks(cells[3])
    if len(cells) > 4:
        extra = {**(extra or {}), "explanations": cells[4:]}
    return Turn(speaker, cells[1], (), (), (), (), cells[2], (), ratings, extra)


@lru_cache(maxsize=1 << 13)
def _read_marks(cell: str) -> tuple[Ratings | None, Extra]:
    """The count of each mark, and the order of the raters."""
    if not cell.strip():
        return None, None
    marks = [mark.strip() for mark in cell.strip('" ').split(",")]
    if odd := [mark for mark in marks if mark not in SCALE]:
        raise ValueError(f"the rating {odd[0]!r} in {cell!r} is not a whole number from 1 to 5")
    return {CRITERION: {mark: marks.count(mark) for mark in sorted(set(marks))}}, {"raters": ",".join(marks)}


def _lines(dialogue: Dialogue, merged: bool) -> Iterator[str]:
    """OVERALL is left out only where the source had none, and is not merged with files that may."""
    for turn in dialogue.turns:
        if turn.speaker != "instructions":
            text = f"{turn.text} " if (turn.speaker, turn.text) == ("user", _OVERALL) else turn.text
            yield _line(turn.speaker.upper(), text, turn.intent, turn.ratings, turn.extra)
    action = note(dialogue.extra, "overall", "")
    if action is not None or merged or _marks(dialogue.ratings):
        yield _line("USER", _OVERALL, action or "", dialogue.ratings, dialogue.extra)


def _line(speaker: str, text: str, action: str, ratings: Ratings | None, extra: Extra) -> str:
    cells = [speaker, text, action, _marks(ratings, note(extra, "raters", "")), *note(extra, "explanations", ())]
    return "\t".join([cell if cell.isprintable() else _BREAKS.sub(" ", cell) for cell in cells]) + "\n"


def _marks(ratings: Ratings | None, raters: str = "") -> str:
    """One for each rater, in their order or else rising; none if they are not counts on the scale."""
    return _spell_marks(tuple(ratings.get(CRITERION, {}).items()), raters) if ratings else ""


@lru_cache(maxsize=1 << 13)
def _spell_marks(counts: tuple[tuple[str, float], ...], raters: str) -> str:
    if not all(mark in SCALE and count == int(count) for mark, count in counts):
        return ""
    marks = [mark for mark, count in sorted(counts) for _ in range(int(count))]
    return raters if sorted(raters.split(",")) == marks else ",".join(marks)


def _losses(dialogue: Dialogue) -> Iterator[str]:
    if any(_BREAKS.search(turn.text) for turn in dialogue.turns):
        yield "tabs and line breaks in a text"
    rated = filter(None, (dialogue.ratings, *(turn.ratings for turn in dialogue.turns)))
    if any(len(ratings) > 1 or not _marks(ratings) for ratings in rated):
        yield "ratings other than satisfaction from 1 to 5"
