"""Renames the subjects of a knowledge base, in a dialogue and in copies of their reviews and FAQs.

Each subject has a few namesakes for the whole run, so the knowledge grows with the base and not with the corpus.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from hashlib import blake2b
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.articles import with_articles
from reparley.dialogue.edit import Edit, edit_text, touches_span
from reparley.dialogue.kinds import Kind
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Citation, Dialogue, Subject, Turn
from reparley.dialogue.revision import Revision, revise
from reparley.dialogue.subjects import Certainty, Directory, Naming
from reparley.dialogue.words import fold, match_case, parts
from reparley.methods.base import Context, Draw
from reparley.methods.values.generators import generate, person_name

MAX_NAMESAKES = 32
_TRIES = 30


class _Name(NamedTuple):
    text: str
    whole: bool
    """It takes the place of the whole name, and not just of the core of "Acorn Guest House"."""


class _Renaming(NamedTuple):
    """One subject in one dialogue."""

    subject: int
    mentions: list[tuple[int, Naming]]
    """With their turns."""
    names: list[_Name]
    deck: list[_Name]
    """The names that its copies have yet to take, so that none comes twice before all have come once."""


class Namesakes:
    """The new names of every subject, and the subjects that bear them."""

    def __init__(self, context: Context, directory: Directory) -> None:
        self._directory = directory
        self._taken: set[str] = set()
        self._names: list[list[_Name]] = [[] for _ in self._directory.subjects]
        self._deal_given(context)
        for subject, names in zip(self._directory.subjects, self._names, strict=True):
            rng = Random(repr((context.seed, subject.domain, subject.id)))
            wanted = min(context.copies, MAX_NAMESAKES) - len(names)
            names += filter(None, [self._make_up(subject, rng) for _ in range(wanted)])
        self._namesake = lru_cache(maxsize=None)(self._rename)

    def plan(self, dialogue: Dialogue) -> Draw | None:
        """None if the dialogue names no subject that can be renamed wherever it is named."""
        found = [(at, one) for at, turn in enumerate(dialogue.turns) for one in self._directory.find(turn.text)]
        cited = {self._position(citation) for turn in dialogue.turns for citation in turn.citations}
        present = cited | {naming.subjects[0] for _, naming in found if naming.certainty is Certainty.FIRM}
        mentions: dict[int, list[tuple[int, Naming]]] = {}
        kept = set()
        for at, naming in found:
            meant = [subject for subject in naming.subjects if subject in present]
            if (
                len(meant) == 1
                and naming.certainty >= Certainty.LIKELY
                and not _is_fixed(dialogue.turns[at], naming)
            ):
                mentions.setdefault(meant[0], []).append((at, naming))
            else:
                kept.update(meant)
        spoken = "".join([scan(turn.text).folded for turn in dialogue.turns])
        renamings = [
            _Renaming(subject, where, names, [])
            for subject, where in mentions.items()
            if subject not in kept
            and (names := [one for one in self._names[subject] if fold(one.text) not in spoken])
        ]
        return partial(self._draw, dialogue, renamings) if renamings else None

    def _draw(self, dialogue: Dialogue, renamings: list[_Renaming], rng: Random) -> Revision:
        revision, renamed = Revision(), dict[int | None, Subject]()
        for subject, where, names, deck in renamings:
            if not deck:
                deck += rng.sample(names, len(names))
            renamed[subject] = self._namesake(subject, name := deck.pop())
            for at, naming in where:
                revision.edits.setdefault(at, []).append(_edit(dialogue.turns[at].text, naming, name))

        def cite(citation: Citation) -> Citation:
            namesake = renamed.get(self._position(citation))
            return replace(citation, entity=namesake.id) if namesake else citation

        revised, made = revise(dialogue, revision)
        turns = [replace(t, citations=tuple(map(cite, t.citations))) if t.citations else t for t in revised.turns]
        knowledge = (*dialogue.knowledge, *renamed.values())
        return Revision(made, dialogue=replace(revised, turns=tuple(turns), knowledge=knowledge))

    def _position(self, citation: Citation) -> int | None:
        return self._directory.positions.get((citation.domain, citation.entity))

    def _rename(self, at: int, name: _Name) -> Subject:
        """A subject under a new name. Its id comes from that name, so that runs agree on what an id means."""
        subject = self._directory.subjects[at]

        def renamed(text: str) -> str:
            namings = (one for one in self._directory.find(text) if one.certainty and at in one.subjects)
            return edit_text(text, with_articles(text, [_edit(text, naming, name) for naming in namings]))

        documents = [
            replace(document, sentences={key: renamed(text) for key, text in document.sentences.items()})
            for document in subject.documents
        ]
        title = renamed(subject.name)
        title = name.text if name.whole or title == subject.name else title
        digest = blake2b(repr((subject.domain, subject.id, title)).encode(), digest_size=5).digest()
        title = title.upper() if subject.name.isupper() else title
        return Subject(subject.domain, str(int.from_bytes(digest)), title, tuple(documents), subject.extra)

    def _deal_given(self, context: Context) -> None:
        """Each of the user's names goes to one subject, the most cited first."""
        if not context.given:
            return
        copied = (dialogue for dialogue in context.corpus if not dialogue.held_out)
        cited = Counter(self._position(c) for dialogue in copied for t in dialogue.turns for c in t.citations)
        for domain, rows in context.given.items():
            subjects = [at for at, subject in enumerate(self._directory.subjects) if subject.domain == domain]
            subjects.sort(key=lambda at: -cited[at])
            names = self._unused(row["name"] for row in rows if "name" in row) if subjects else ()
            for number, name in enumerate(names):
                self._names[subjects[number % len(subjects)]].append(_Name(name, whole=True))

    def _make_up(self, subject: Subject, rng: Random) -> _Name | None:
        def draw() -> str:
            if subject.name.isascii():
                family = person_name("family", rng)
                return rng.choice((family, f"{family} {_last_word(rng)}", generate(Kind.NAME, "Name", rng, "")))
            return generate(Kind.NAME, subject.name, rng, "")

        drawn = (draw() for _ in range(_TRIES))
        unusual = (name for name in drawn if not all(map(self._directory.is_everyday, parts(name))))
        name = next(self._unused(unusual), None)
        return _Name(name, whole=False) if name else None

    def _unused(self, names: Iterable[str]) -> Iterator[str]:
        """Those that would not be taken for any subject's, old or new. Each is in use from then on."""
        for name in names:
            if fold(name) not in self._taken and not any(one.certainty for one in self._directory.find(name)):
                self._taken.add(fold(name))
                yield name


def _last_word(rng: Random) -> str:
    return generate(Kind.TITLE, "Title", rng, "").split()[-1]


def _is_fixed(turn: Turn, naming: Naming) -> bool:
    """Whether a name is in a system prompt, or may be the value of a label."""
    labelled = touches_span(turn, naming.start, naming.end)
    return labelled or turn.speaker == "instructions" or any(act.values for act in turn.acts)


def _edit(text: str, naming: Naming, name: _Name) -> Edit:
    end = naming.end if name.whole else naming.core_end
    said = text[naming.start : end]
    return Edit(
        naming.start, end, match_case(name.text, text[naming.start : naming.end] if said.isupper() else said)
    )
