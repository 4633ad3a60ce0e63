"""The limits on input, which docs/limits.md states. Each is well above real use."""

from collections.abc import Iterable, Iterator

from reparley.dialogue.model import Dialogue
from reparley.errors import InputError

TURN_LENGTH = 100_000
"""Characters. A system prompt, which no method edits, may have more."""
TURNS = 10_000
LINE_LENGTH = 100_000_000
"""Of a file that is read line by line. A transcript's line may hold pictures."""
NESTING = 100
"""Lists and mappings inside each other, in JSON and YAML."""
DIGITS = 1_000
"""Of a whole number in YAML. Python cannot print one that is much longer."""
ALIAS_CHARACTERS, ALIAS_GROWTH = 1_000_000, 10
"""YAML's aliases may stand for this many characters, or for this many times the file if that is more."""
UNPACKED_BYTES, EXPANSION = 64_000_000, 300
"""A gzip, zip or xlsx file may unpack to this many bytes, or to this many times its size if that is more."""
CORPUS_BYTES = 4 << 30
"""What `fetch` unpacks."""
COPIES = 10_000
VALUE_LENGTH = 200
"""Characters in one of the user's own values."""

TOO_LONG = f"the turn has more than {TURN_LENGTH:,} characters, which is the limit; split it"
TOO_MANY_TURNS = f"the dialogue has more than {TURNS:,} turns, which is the limit; split it"
TOO_DEEP = f"nested too deeply; the limit is {NESTING} levels"
TOO_PACKED = f"it unpacks to more than {EXPANSION} times its size, which is the limit"


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(UNPACKED_BYTES, EXPANSION * packed)


def within_limits(dialogues: Iterable[Dialogue], file: str = "") -> Iterator[Dialogue]:
    """The same dialogues, up to the first that is too large, which raises `InputError`."""
    for dialogue in dialogues:
        if len(dialogue.turns) > TURNS:
            raise InputError(file, TOO_MANY_TURNS, f"dialogue {dialogue.id}")
        for turn in dialogue.turns:
            if len(turn.text) > TURN_LENGTH and turn.speaker != "instructions":
                raise InputError(file, TOO_LONG, f"dialogue {dialogue.id}, turn {dialogue.turns.index(turn)}")
        yield dialogue
