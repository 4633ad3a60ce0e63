"""One tag a token: IOB2, IOB1, BIOES and BILOU, and the tokens that they go with."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from typing import Literal

from reparley.dialogue.model import Span, Turn
from reparley.dialogue.words import UNSPACED

Scheme = Literal["IOB2", "IOB1", "BIOES", "BILOU"]
Range = tuple[int, int]

TAG = re.compile(r"O|[BIESLU]-\S+")

_LETTERS = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])+"
_TOKEN = re.compile(
    rf"{_LETTERS}(?:[-'’.:/&@]{_LETTERS}|(?<=\d),\d+)*|\S(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d\S)*"
)
UNSPACED_WORD = re.compile(f"[{UNSPACED}]{{2,4}}")
_CHUNK = re.compile(r"\S+")
_MAX_REMEMBERED = 50_000


class TagError(ValueError):
    """Tags that cannot be read, or spans that cannot be tagged."""


@lru_cache(maxsize=1 << 14)
def entities(tags: str) -> tuple[int, tuple[tuple[int, int, str], ...]]:
    """How many tags there are between the spaces, and each entity's first token, the one after it, and its slot.

    An `I-` that continues nothing opens an entity, as in conlleval, so every scheme is read alike.
    """
    found: list[tuple[int, int, str]] = []
    unfinished = ""
    for at, tag in enumerate(listed := tags.split()):
        if tag == "O":
            unfinished = ""
            continue
        slot, continues, ends = _read(tag)
        found.append((found.pop()[0] if continues and slot == unfinished else at, at + 1, slot))
        unfinished = "" if ends else slot
    return len(listed), tuple(found)


@lru_cache(maxsize=1 << 12)
def _read(tag: str) -> tuple[str, bool, bool]:
    """A tag's slot, whether it may continue an entity, and whether it ends one."""
    if not TAG.fullmatch(tag):
        raise TagError(f"{tag!r} is not a tag, such as O, B-city or I-city")
    return tag[2:], tag[0] in "IEL", tag[0] not in "BI"


def spaced(tokens: Sequence[str], tags: str, intent: str = "") -> Turn:
    """The turn whose text is these tokens with a space between each two."""
    count, found = entities(tags)
    if count != len(tokens):
        raise TagError(f"there are {len(tokens)} tokens and {count} tags")
    letters = [0, *accumulate(map(len, tokens))] if found else []
    spans = [Span(letters[first] + first, letters[after] + after - 1, slot) for first, after, slot in found]
    return Turn("user", " ".join(tokens), tuple(spans), (), (), (), intent)


def aligned(text: str, tokens: Sequence[str], tags: str, intent: str) -> Turn:
    """The turn of a text that these tokens were cut from; if they were not, that of the tokens alone."""
    count, found = entities(tags)
    if not text or count != len(tokens) or text == " ".join(tokens):
        return spaced(tokens, tags, intent)
    if "".join(text.split()) != "".join(tokens):
        return spaced(tokens, tags, intent)
    try:
        ranges = _locate(text, tokens)
    except ValueError:  # A token has lost a space that the text has inside it.
        return spaced(tokens, tags, intent)
    spans = [Span(ranges[first][0], ranges[after - 1][1], slot) for first, after, slot in found]
    return Turn("user", text, tuple(spans), (), (), (), intent)


def scheme_of(sentences: Iterable[Sequence[str]]) -> Scheme:
    """The scheme that most of the entities in these tags follow."""
    pairs = Counter(pairwise(chain.from_iterable(("O", *tags) for tags in sentences)))
    letters = {tag[:2] for _, tag in pairs}
    opened_inside = sum(
        count * (tag.startswith("I-") - tag.startswith("B-"))
        for (before, tag), count in pairs.items()
        if tag[2:] != before[2:]
    )
    if letters & {"L-", "U-"}:
        return "BILOU"
    return "BIOES" if letters & {"E-", "S-"} else "IOB1" if opened_inside > 0 else "IOB2"


def write(turn: Turn, ranges: Sequence[Range], scheme: Scheme) -> list[str]:
    """The tag of each token. No token may lie across the edge of a span."""
    tags = ["O"] * len(ranges)
    if not tags:
        raise TagError("an empty text has no tokens")
    if "\0" in turn.text:
        raise TagError("a NUL character cannot be written in a text file")
    for span in sorted(turn.spans, key=lambda span: span.start):
        inside = _between(ranges, span.start, span.end)
        if not inside or any(tags[at] != "O" for at in inside):
            raise TagError("empty or overlapping spans cannot be written as tags")
        slot, first = "_".join(span.slot.split()), inside[0]
        letters = ["B", *"I" * (len(inside) - 1)]
        if scheme == "IOB1":
            letters[0] = "B" if first and tags[first - 1][2:] == slot else "I"
        elif scheme != "IOB2":
            letters[-1] = ("SE" if scheme == "BIOES" else "UL")[len(inside) > 1]
        tags[first : first + len(inside)] = [f"{letter}-{slot}" for letter in letters]
    return tags


class Tokeniser:
    """Cuts a text at its spaces and the edges of its spans, and then as the corpus has cut the same pieces."""

    def __init__(self) -> None:
        self._cuts: dict[str, list[Range]] = {}
        self._segmented = False
        """The corpus cuts Chinese or Japanese into words, where others have a token for each character."""

    def learn(self, turn: Turn, tokens: Sequence[str]) -> None:
        """Note how a text was cut into these tokens."""
        if len(self._cuts) > _MAX_REMEMBERED:
            self._cuts.clear()
        self._segmented = self._segmented or any(map(UNSPACED_WORD.fullmatch, tokens))
        ranges = _locate(turn.text, [token for token in tokens if token])
        whole = set(ranges)
        for start, end in _pieces(turn):
            if (start, end) in whole:
                self._cuts[turn.text[start:end]] = [(0, end - start)]
                continue
            inside = [(ranges[at][0] - start, ranges[at][1] - start) for at in _between(ranges, start, end)]
            if sum(b - a for a, b in inside) == end - start:
                self._cuts[turn.text[start:end]] = inside

    def cut(self, turn: Turn, tokenised: bool) -> list[Range]:
        """The offsets of the tokens. In a text that is not tokenised already, punctuation stands alone."""
        if tokenised:
            return list(_pieces(turn))
        ranges = []
        for start, end in _pieces(turn):
            piece = turn.text[start:end]
            is_word = self._segmented and UNSPACED_WORD.fullmatch(piece)
            cuts = self._cuts.get(piece) or [
                token.span() for token in ([is_word] if is_word else _TOKEN.finditer(piece))
            ]
            ranges += [(start + a, start + b) for a, b in cuts]
        return ranges


def _locate(text: str, tokens: Sequence[str]) -> list[Range]:
    """The offsets of the tokens that a text was cut into."""
    ranges, end = [], 0
    for token in tokens:
        start = text.index(token, end)
        ranges.append((start, end := start + len(token)))
    return ranges


def _between(ranges: Sequence[Range], start: int, end: int) -> range:
    """Which tokens lie wholly between two offsets."""
    return range(bisect_left(ranges, start, key=itemgetter(0)), bisect_right(ranges, end, key=itemgetter(1)))


def _pieces(turn: Turn) -> Iterator[Range]:
    edges = sorted({edge for span in turn.spans for edge in (span.start, span.end)})
    for chunk in _CHUNK.finditer(turn.text):
        start, end = chunk.span()
        if inside := edges[bisect_right(edges, start) : bisect_left(edges, end)]:
            yield from pairwise([start, *inside, end])
        else:
            yield start, end
