"""Writes sentences so that no column or comment says of a copy what was true only of its source."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Turn
from reparley.formats.conll.layout import COMMENT, ID_KEYS, NAME, Layout, Sentence, read_sentence
from reparley.formats.output import Output
from reparley.formats.utterances import tags
from reparley.formats.utterances.examples import Ledger, examples
from reparley.formats.wire import note

FILE = "sentences.conll"

_UNKNOWN = "_"
_MAX_COMPARED = 200
"""Tokens. Finding those that two sentences share takes quadratic time, or worse."""
_LASTING = ("lang", "language", "locale", "domain", "scenario", "source", "split", "genre")
"""Comments that are as true of a copy."""
_POSITIONAL = re.compile(r"O$|[BIESLU]-|[-\d]|.*(?:[()*]|SpaceAfter)")
"""Cells that depend on the tokens around theirs: chunks, heads, offsets, trees and spacing."""
_LINE_BREAK = re.compile("[\r\n\t]")


def write(corpus: Corpus, output: Output) -> None:
    writer, ledger = _Writer(Layout(**note(corpus.extra, NAME, {}))), Ledger(output)
    own = note(corpus.extra, NAME) is not None
    with output.main(FILE).open("w", encoding="utf-8", newline="") as file:
        for dialogue in corpus:
            block = note(dialogue.extra, NAME, []) if own else []
            source = read_sentence(block, writer.layout) if block else None
            for id, turn in examples(dialogue):
                with ledger.writing(id):
                    if source and source.turn == turn:
                        writer.learn(source)
                        lines = [
                            *note(dialogue.extra, "before", ()),
                            *block,
                            "",
                            *note(dialogue.extra, "after", ()),
                        ]
                    else:
                        lines = [*writer.lines(id, turn, source), ""]
                    file.write("\n".join(lines) + "\n")
    ledger.close()
    if writer.dropped:
        output.notes.append(f"copies lack the comments that may not hold for them: {', '.join(writer.dropped)}")
    if writer.blanked:
        output.notes.append(f"copies have {_UNKNOWN} in the extra columns where the source's cells may not hold")


class _Writer:
    def __init__(self, layout: Layout) -> None:
        self.layout, self._tokeniser = layout, tags.Tokeniser()
        self.dropped: dict[str, None] = {}
        self.blanked = False

    def learn(self, source: Sentence) -> None:
        self._tokeniser.learn(source.turn, source.cells[self.layout.token :: source.width])

    def lines(self, id: str, turn: Turn, source: Sentence | None) -> list[str]:
        """A new or changed sentence."""
        if source:
            self.learn(source)
            tokenised = not any(self._key(comment) == "text" for comment in source.comments)
            comments = list(self._comments(id, turn, source))
            if turn.intent and self.layout.intent is None and "intent" not in map(self._key, comments):
                comments.append(f"# intent = {turn.intent}")
        else:
            tokenised = False
            told = {"id": id, "text": turn.text, "intent": turn.intent}
            comments = [f"# {key} = {value}" for key, value in told.items() if value]
        ranges = self._tokeniser.cut(turn, tokenised)
        tokens, tagged = [turn.text[a:b] for a, b in ranges], tags.write(turn, ranges, self.layout.scheme)
        rows = self._carried(tokens, source)
        for at, row in enumerate(rows):
            row[self.layout.token], row[self.layout.tag] = tokens[at], tagged[at]
            if self.layout.numbered:
                row[0] = str(at + 1)
            if self.layout.intent is not None:
                row[self.layout.intent] = turn.intent or _UNKNOWN
            self.blanked |= _UNKNOWN in row[self.layout.token + 1 :]
        return [*(_LINE_BREAK.sub(" ", line) for line in comments), *map(self.layout.separator.join, rows)]

    def _carried(self, tokens: list[str], source: Sentence | None) -> list[list[str]]:
        """A row for each token. One that the source had too keeps the cells that are about it alone."""
        layout = self.layout
        rows = [[_UNKNOWN] * layout.width for _ in tokens]
        others = set(range(layout.token + 1, layout.width)) - {layout.tag, layout.intent}
        if source and others and max(len(tokens), len(known := source.rows)) <= _MAX_COMPARED:
            lasting = [
                at
                for at in others
                if not any(_POSITIONAL.match(row[at]) for row in known if _is_word(row[layout.token]))
            ]
            old = [row[layout.token] for row in known]
            for was, now, size in SequenceMatcher(None, old, tokens, autojunk=False).get_matching_blocks():
                for step in range(size):
                    for at in lasting:
                        rows[now + step][at] = known[was + step][at]
        return rows

    def _comments(self, id: str, turn: Turn, source: Sentence) -> Iterator[str]:
        spans = sorted(turn.spans, key=lambda span: span.start)
        offsets = ",".join(f"{span.start}:{span.end}:{span.slot}" for span in spans)
        fresh = {"text": turn.text, "intent": turn.intent, "slots": offsets} | dict.fromkeys(ID_KEYS, id)
        for comment in source.comments:
            key, found = self._key(comment), COMMENT.match(comment)
            if found and key in fresh and (key != "slots" or re.match(r"\d+:\d+:|$", found[2])):
                yield f"{comment[: found.start(2)].rstrip()} {fresh[key]}".rstrip()
            elif key in _LASTING:
                yield comment
            elif len(self.dropped) < 5:
                self.dropped[f"# {key or '…'}"] = None

    @staticmethod
    def _key(comment: str) -> str:
        return found[1].lower() if (found := COMMENT.match(comment)) else ""


def _is_word(token: str) -> bool:
    """Punctuation and numbers are their own lemma or part of speech, which says nothing of the column."""
    return token[:1].isalpha()
