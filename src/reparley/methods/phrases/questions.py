"""Puts a question about a place in another frame: "Does the inn have views?" as "Do you know if the inn has…".

What is asked about stays word for word, so only the subject and its verb have to be found.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from reparley.dialogue.lexicon import AUXILIARIES, NEGATIONS, word_set
from reparley.methods.phrases.clauses import VALUE, Clause
from reparley.methods.phrases.forms import Frame
from reparley.methods.phrases.speaker import Speaker
from reparley.methods.phrases.style import Splice

_INDIRECT = re.compile(
    r"(?:(?:(?:can|could|would|will) you (?:please )?(?:also )?|please |)(?:tell me|let me know|see)"
    r"|(?:do|would) you know|i (?:want|need|would like) to know|i (?:was|am) wondering) (?:if|whether) (?=.)"
)
_VERBS = word_set("have offer serve provide include allow feature accept come sell get seem look")
_INFLECTED = {"have": "has", "provide": "provides"}
"""Other verbs can be the aspect ("serve", "allow"), which stays as it was written."""
_PRONOUNS = word_set("it they there")
_DETERMINERS = word_set("the their its this that these those")
_PREDICATES = word_set("""
    a an any very really pretty quite super generally usually typically reasonably fairly well known located
    situated considered equipped rated worth good great nice decent bad clean dirty quiet noisy loud large big small
    spacious roomy comfortable comfy soft fast slow strong stable reliable friendly helpful polite attentive tasty
    delicious fresh cheap affordable inexpensive expensive reasonable pleasant beautiful safe convenient close near
    free available included allowed open
""")
"""Words with which the subject of "is" has ended."""
_LEADING_ON = _DETERMINERS | word_set("a an and or of in at on to for from with by as like so too more most ,")
"""Words after which a subject goes on."""
_NO_SUBJECT = AUXILIARIES | NEGATIONS | word_set("you i we who which where when if , so")
_LONGEST_SUBJECT = 8
_SECTION = "ask indirectly"


class _Question(NamedTuple):
    """A frame, and the changes that make a statement of what follows it."""

    frame: Frame
    splices: tuple[Splice, ...] = ()


class Asker(Speaker):
    """A user who asks about the subjects of a knowledge base.

    Questions that cite nothing get the same frames, or a frame would tell a model which turns seek knowledge.
    """

    def _find_frame(self, clause: Clause) -> Frame | None:
        if not (question := _read(self._utterance.text, clause)):
            return super()._find_frame(clause)
        frame = question.frame
        return frame._replace(subject=self._rng.choice(("if ", "whether "))) if frame.length else frame

    def _frame(self, clause: Clause) -> list[Splice]:
        framed, question = super()._frame(clause), _read(self._utterance.text, clause)
        return [framed[0], *question.splices, *framed[1:]] if framed and question else framed


def _read(text: str, clause: Clause) -> _Question | None:
    words = [text[word.start : word.end].lower() if word.text == VALUE else word.text for word in clause.words]
    if opening := _INDIRECT.match(clause.text):
        return _Question(Frame(_SECTION, opening.end(), "also" in opening[0]))
    if len(words) < 3 or (clause.mark and "?" not in clause.mark.text) or _asks_twice(words):
        return None
    if words[0] in ("do", "does"):
        return _with_verb(clause, words)
    if words[0] in ("is", "are"):
        return _with_predicate(clause, words)
    return _open(clause, words)


def _instead_of(clause: Clause, count: int) -> Frame:
    """In place of the first `count` words. An open question gives up none, and needs no "whether"."""
    return Frame(_SECTION, sum(len(word.text) + 1 for word in clause.words[:count]))


def _asks_twice(words: list[str]) -> bool:
    return any(one in ("or", "and", ",") and two in AUXILIARIES for one, two in pairwise(words))


def _subject_end(words: list[str], stops: frozenset[str]) -> int:
    """Where the subject that follows the first word ends; 0 if that is in doubt."""
    for at in range(2, min(len(words), _LONGEST_SUBJECT + 2)):
        last = words[at - 1]
        if last in _NO_SUBJECT or (at > 2 and last in ("that", "they", "it", "there")):
            break
        if words[at] in stops:
            return 0 if last in _LEADING_ON and (at, last) not in ((2, "this"), (2, "that")) else at
    return 0


def _with_verb(clause: Clause, words: list[str]) -> _Question | None:
    """As in "Does the inn have views?"."""
    if not (at := _subject_end(words, _VERBS)) or words[at - 1].endswith("ly") or words[at - 1] in ("also", "even"):
        return None
    frame, (start, end, _) = _instead_of(clause, 1), clause.words[at]
    if words[0] == "do":
        return _Question(frame) if words[1] == "they" or words[at - 1].endswith("s") else None
    inflected = _INFLECTED.get(clause.words[at].text)
    return _Question(frame, (Splice(start, end, [inflected]),)) if inflected else None


def _with_predicate(clause: Clause, words: list[str]) -> _Question | None:
    """As in "Are the beds soft?"."""
    at = 2 if words[1] in _PRONOUNS else _subject_end(words, _PREDICATES)
    if not at or (
        words[at - 1].endswith(("ing", "ed", "ly")) and words[at - 1] not in ("bed", "parking", "seating")
    ):
        return None
    start = clause.words[at].start
    return _Question(_instead_of(clause, 1), (Splice(start, start, [f"{words[0]} "]),))


def _open(clause: Clause, words: list[str]) -> _Question | None:
    """As in "Which one has views?", and "How good is the wifi?", whose verb goes to the end."""
    verbs = [at for at, word in enumerate(words) if word in AUXILIARIES]
    if len(verbs) != 1 or not {"you", "i", "we", ",", "please"}.isdisjoint(words):
        return None
    [at], frame = verbs, _instead_of(clause, 0)
    subject = words[at + 1 :]
    if words[0] == "which":
        described = words[at] in ("is", "are") and not _PREDICATES.isdisjoint(subject[:1])
        return _Question(frame) if described or words[at] in ("has", "have") else None
    if words[0] != "how" or words[at] not in ("is", "are") or at > 2 or not 1 < len(subject) <= _LONGEST_SUBJECT:
        return None
    if subject[0] not in _DETERMINERS or any(word.endswith("ed") and word != "bed" for word in subject):
        return None
    moved = Splice(clause.words[at - 1].end, clause.words[at].end, [])
    return _Question(frame, (moved, Splice(clause.end, clause.end, [f" {words[at]}"])))
