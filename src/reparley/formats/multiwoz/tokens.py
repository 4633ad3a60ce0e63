"""Spans as token indices, which is how MultiWOZ before 2.2 gives them.

Some files are tokenised and count whitespace tokens. Others have raw text and count the tokens that spaCy
made of it. A span's `extra` says which, and by how much the file's indices differ from those of the
characters found. So an unedited span gets its own indices back, and an edited one moves with its tokens.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from reparley.dialogue.model import Span, Turn
from reparley.formats.multiwoz.acts import SpanInfo, read_span, write_span
from reparley.formats.wire import note

Range = tuple[int, int]

_CONVENTIONS = {
    "whitespace": re.compile(r"\S+"),
    "spacy": re.compile(
        r"""
          \b(?:[a-z]\.){2,} | \b(?:st|mr|mrs|ms|dr|co|inc|ltd)\.    # abbreviations keep their stops
        | \bcan(?=not\b) | \b(?:do|ca|wo|does|did)(?=nt\b) | \bi(?=m\b)
        | \w+?(?=n['\u2019]t\b) | n['\u2019]t\b | ['\u2019](?:s|m|d|ll|re|ve)\b
        | \d+(?=[ap]m\b)
        | \w+(?:(?:                                                 # what does not break a word:
              (?<=\d)[:,/] | [:,/](?=\d)                            # 12:30
            | (?<=\d)-(?!\d) | (?<!\d)-(?=\d)                       # 4-star, but not 21-24
            | \.(?-i:(?![A-Z])) | [&+?"] | ['\u2019](?!(?:s|m|d|ll|re|ve)\b)
          )\w+)*
        | \.{2,} | -{2,} | \S
        """,
        re.VERBOSE | re.IGNORECASE,
    ),
}
_ATTACHED = re.compile(r"\w[.?!]$")
_NEAR = 3
"""How many tokens from its indices a very short value is still taken to be the one meant."""


class _Tokens:
    """The tokens of one text."""

    def __init__(self, text: str, convention: str) -> None:
        ranges = [match.span() for match in _CONVENTIONS[convention].finditer(text)]
        self.text, self.convention = text, convention
        self.starts, self.ends = [start for start, _ in ranges], [end for _, end in ranges]

    def characters(self, first: int, last: int) -> Range | None:
        return (self.starts[first], self.ends[last]) if 0 <= first <= last < len(self.starts) else None

    def indices(self, start: int, end: int) -> Range:
        return bisect_right(self.ends, start), bisect_left(self.starts, end) - 1

    def hit(self, info: SpanInfo) -> Range | None:
        """Where the value is, if the tokens that `info` names have it."""
        _, _, value, first, last = info
        if (found := self.characters(first, last)) is None:
            return None
        covered, wanted = _squash(self.text[found[0] : found[1]]), _squash(value)
        if covered == wanted:
            return found
        if wanted not in covered:
            return None
        inside = (at for at in self._occurrences(value) if found[0] <= at[0] and at[1] <= found[1])
        return next(inside, found)  # "4" in "4-star", but all of "moderately"

    def search(self, info: SpanInfo, taken: Sequence[Range | None]) -> Range:
        """The best place for a value that its tokens lack: elsewhere, or said in other words, or nowhere."""
        _, _, value, first, last = info
        named = self.characters(first, last)
        free = [(abs(self.indices(*at)[0] - first), at) for at in self._occurrences(value) if at not in taken]
        if free:
            distance, nearest = min(free)
            if named is None or distance <= _NEAR or len(value) > 2:
                return nearest
        return named or (0, 0)

    def _occurrences(self, value: str) -> Iterator[Range]:
        """Where the text has a value as whole words, whatever their case and spacing."""
        pieces = re.findall(r"\w+|\S", value)
        if pieces and _squash(value) in _squash(self.text):
            words = r"\s*".join(map(re.escape, pieces))
            pattern = rf"(?<!\w)(?<!\d[:.]){words}(?!\w|[:.]\d)"
            yield from (match.span() for match in re.finditer(pattern, self.text, re.IGNORECASE))


def read_spans(turns: Sequence[tuple[str, Sequence[SpanInfo]]]) -> list[tuple[Span, ...]]:
    """The spans of each text of a dialogue, in the convention under which more indices are right."""
    attempts = []
    raw = sum(_ATTACHED.search(text) is not None for text, _ in turns) > len(turns) / 2
    for convention in reversed(_CONVENTIONS) if raw else _CONVENTIONS:  # the likelier first, as it wins a tie
        tokens = [_Tokens(text if infos else "", convention) for text, infos in turns]
        hits = [[each.hit(info) for info in infos] for each, (_, infos) in zip(tokens, turns, strict=True)]
        misses = sum(found.count(None) for found in hits)
        attempts.append((misses, tokens, hits))
        if not misses:
            break
    _, tokens, hits = min(attempts, key=lambda attempt: attempt[0])
    return list(map(_place, tokens, hits, (infos for _, infos in turns)))


def write_spans(turn: Turn) -> list[SpanInfo]:
    infos, tokens = [], None
    listed = {(span.start, span.end, span.slot) for span in turn.spans if note(span.extra, "act")}
    for span in turn.spans:
        if not note(span.extra, "act") and (span.start, span.end, span.slot) in listed:
            continue  # MultiWOZ 2.2 gives it in a frame and in dialog_acts.json too.
        convention = note(span.extra, "tokens", "whitespace")
        if tokens is None or tokens.convention != convention:
            tokens = _Tokens(turn.text, convention)
        first, last = tokens.indices(span.start, span.end)
        shift = note(span.extra, "shift", (0, 0))
        infos.append(write_span(span, turn, first + shift[0], last + shift[1], abbreviate=True))
    return infos


def _place(tokens: _Tokens, hits: Sequence[Range | None], infos: Sequence[SpanInfo]) -> tuple[Span, ...]:
    spans = []
    for info, hit in zip(infos, hits, strict=True):
        start, end = hit or tokens.search(info, hits)
        first, last = tokens.indices(start, end)
        notes: dict[str, object] = {} if tokens.convention == "whitespace" else {"tokens": tokens.convention}
        if (first, last) != info[3:]:
            notes["shift"] = [info[3] - first, info[4] - last]
        spans.append(read_span(info, start, end, **notes))
    return tuple(spans)


def _squash(text: str) -> str:
    return "".join(text.lower().split())
