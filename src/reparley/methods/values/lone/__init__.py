"""Other values for a lone utterance, such as an example of Rasa's or of SNIPS.

Its slots are of any kind, and no schema says what they take. So a value gives way to one that the corpus speaks in
the same slot, under the same intent and between like words, and only a name is drawn from farther afield.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, combinations
from random import Random

from reparley.dialogue.edit import Edit
from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import MEANINGFUL, PLAIN
from reparley.dialogue.mentions import find_mentions, scan
from reparley.dialogue.model import Row, Span, Turn
from reparley.dialogue.remembering import lazy
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.numbers import read_number, say_number
from reparley.dialogue.stretches import Stretches
from reparley.dialogue.words import fold, match_case, parts
from reparley.methods.base import Context, Draw
from reparley.methods.values import cues
from reparley.methods.values.generators import generate
from reparley.methods.values.lone import kin, stock
from reparley.methods.values.lone.pools import Pool, Pools
from reparley.methods.values.lone.spoken import (
    CHINESE_PART_OF_DAY,
    DETERMINERS,
    PARTS_OF_DAY,
    Spoken,
    is_name,
    spoken_values,
    timing,
)
from reparley.methods.values.lone.times import another_time
from reparley.methods.values.misfits import fits_before

_TRIES = 8
_FEW = 6
"""A pool of fewer values is made up from the next best."""
_MOST_VALUES = 32
"""Of one utterance that may change. Each new value is compared with all the others."""
_MADE_UP = (Kind.PLACE, Kind.PERSON, Kind.TITLE, Kind.CODE)
_PORTABLE = (Kind.PLACE, Kind.PERSON, Kind.NAME)
_HOURS = frozenset({"clock", "part of day"})
_UNMARKABLE = frozenset("[]{}")


class Lone:
    """What one run knows of its lone utterances."""

    def __init__(self, context: Context, keep: Collection[str], generated: float) -> None:
        self.context, self.keep, self.generated = context, keep, generated

    @lazy
    def pools(self) -> Pools:
        return Pools(self.context.corpus, self.context.inventory)

    def plan(self, source: Source) -> Draw:
        (turn,) = source.dialogue.turns
        spanned = {(span.slot, turn.text[span.start : span.end]) for span in turn.spans}
        unspoken = any((act.slot, value) not in spanned for act in turn.acts for value in act.values)
        if not turn.spans or unspoken or source.faults or turn.speaker == "instructions":
            return lambda rng: Revision()  # A label without a span may follow from any of the others.
        return _Plan(self, turn, source.english).draw


class _Value:
    """The spans of one utterance that speak the same value, and what they may become."""

    def __init__(self, pools: Pools, turn: Turn, spans: list[Span], old: Spoken) -> None:
        self.turn, self.spans, self.old, self._pools = turn, spans, old, pools
        self.pool: Pool = pools.of(spans[0].domain, spans[0].slot)
        self.is_name = self.pool.is_name(old.text)

    @lazy
    def is_topic(self) -> bool:
        """The intent is named after it, or after the value that it is compared with, and is about little else."""
        turn = self.turn
        alike = (turn.text[span.start : span.end] for span in turn.spans if span.slot == self.spans[0].slot)
        named = any(turn.intent in self._pools.intents_named(value) for value in alike)
        return named and (self.pool.divides or not self.pool.varies(turn.intent))

    @lazy
    def is_evidence(self) -> bool:
        """The intent rests on it, so only a synonym will do."""
        return self._pools.rests_on_values(self.turn)

    @lazy
    def is_free(self) -> bool:
        """A name that the intent has never been seen with will do."""
        return self.is_name and not (self.is_evidence or self.pool.tells(self.turn))

    @lazy
    def known(self) -> Sequence[Spoken]:
        """What the corpus offers in its place."""
        pool, old = self.pool, self.old
        found: Sequence[Spoken] = ()
        for alike in pool.alike(old, self.turn.intent):
            if len(found) < _FEW:
                found = [*found, *alike] if found else alike
        meant = pool.meaning(old.text)
        if self.is_evidence or (self.is_name and not self.is_free):
            found = [new for new in found if pool.meaning(new.text) == meant]
        if self.is_free and len(found) < _FEW and pool.kind in _PORTABLE and not old.determiner:
            found = [*found, *filter(self._is_neutral, pool.alike(old, None)[0])]
        if self.is_name or not any(old.before):
            forms = (form for value, forms in pool.forms.items() if fold(value) == meant for form in forms)
            synonyms = [Spoken(form, old.canonical) for form in forms if is_name(form) == is_name(old.text)]
            return [*found, *synonyms] if synonyms else found
        return found

    @lazy
    def _patterns(self) -> list[str]:
        is_bound = self.is_evidence or self.pool.divides or (self.is_name and not self.is_free)
        return [] if is_bound else kin.patterns(self.pool, self.old, self.turn.intent)

    def from_stock(self, rng: Random) -> Iterator[Spoken]:
        """Built-in values, as often as the slot is likely to take one that the corpus lacks."""
        for _ in range(_TRIES if rng.random() < self.pool.novelty and self._patterns else 0):
            text = stock.fill(rng.choice(self._patterns), rng)
            new = Spoken(stock.titled(text) if self.is_name else text)
            if self._is_neutral(new) and not self._pools.belongs_elsewhere(new.text, self.pool):
                yield new

    def options(self, generated: bool, rng: Random) -> Iterator[Spoken]:
        """The corpus's values first; made-up ones first if that is asked for, or the corpus has few."""
        pool = self.pool
        listed = pool.listed if self.is_free and self.old.determiner != "my" else ()
        from_list = (new for new in _sample(listed, rng) if self._is_neutral(new))
        made_up = (Spoken(self._make_up(rng)) for _ in range(_TRIES))
        sources = [_sample(self.known, rng), from_list, made_up]
        if generated or rng.random() * _FEW > len(self.known) + len(listed):
            sources.reverse()
        elif listed and rng.random() < 0.5:
            sources[:2] = sources[1::-1]
        return chain(*sources)

    def _make_up(self, rng: Random) -> str:
        """The old value, where nothing of its kind can be made up."""
        kind, old = self.pool.kind, self.old
        if self.is_evidence or old.canonical:
            return old.text
        if self.is_name:
            is_open = self.is_free and kind in _MADE_UP and old.text.isascii() and not old.determiner
            is_open &= not self.pool.listed  # a lookup says which there are: the shop has no branch in Madrid
            return generate(kind, old.text, rng, self.pool.slot) if is_open else old.text
        if kind is Kind.COUNT and (read_number(old.text) or 0) > 1:
            return say_number(float(rng.randint(2, 9)), old.text)
        return another_time(old.text, rng) if timing(old.text) else old.text

    def _is_neutral(self, new: Spoken) -> bool:
        """Whether a value from elsewhere is no other intent's own."""
        pool, meant = self.pool, self.pool.meaning(new.text)
        return not self._pools.intents_named(new.text) - {self.turn.intent} and meant not in pool.owners.values()

    def fits(self, new: str) -> bool:
        """Whether a value reads well between the neighbours of the old one, and is no intent's topic."""
        words, old = parts(new), self.old
        if not words or not _UNMARKABLE.isdisjoint(new) or old.before[1] == words[0] or old.after == words[-1]:
            return False
        if not fits_before(new, old.after) or (self.pool.divides and self._pools.intents_named(new)):
            return False
        return not (old.determiner and words[0] in DETERMINERS and words[0] not in parts(old.text)[:1])

    def say(self, new: str, span: Span) -> str:
        """In the case of the text around it. A name keeps its capitals unless the old one had none."""
        like = self.turn.text[span.start : span.end]
        if like.islower():
            abbreviated = new.isupper() and len(new) < 5
            return new if abbreviated and self.turn.text != self.turn.text.lower() else new.lower()
        if self.turn.text.isupper():
            return new.upper()
        new = new.title() if new.isupper() and " " in new else new
        return match_case(new, like[0]) if span.start == 0 or (self.is_name and like.istitle()) else new


def _sample(values: Sequence[Spoken], rng: Random) -> Iterator[Spoken]:
    return (rng.choice(values) for _ in range(_TRIES if values else 0))


class _Plan:
    """The values of one utterance that may change."""

    def __init__(self, run: Lone, turn: Turn, english: bool) -> None:
        self.run, self.turn, self.stocked = run, turn, english and run.generated > 0
        alike: dict[str, tuple[list[Span], Spoken]] = {}
        for span, said in zip(turn.spans, spoken_values(turn), strict=True):
            alike.setdefault(fold(said.text), ([], said))[0].append(span)
        self.all = [_Value(run.pools, turn, *value) for value in alike.values()]
        self._spans = Stretches.of(turn)
        self._depth = Counter(at for span in turn.spans for at in range(span.start, span.end))
        """How many spans hold each character."""
        self.spare = {word.text for word in scan(turn.text).words if word.start not in self._depth}
        self._mid_word = {at for word in scan(turn.text).words for at in range(word.start + 1, word.end)}
        self.values = [value for value in self.all[:_MOST_VALUES] if not self._must_stay(value)]

    def _must_stay(self, value: _Value) -> bool:
        text, span, said = self.turn.text, value.spans[0], value.old.text
        if {span.slot, f"{span.domain}.{span.slot}"} & {*self.run.keep} or value.is_topic or not fold(said):
            return True
        if len({span.slot for span in value.spans}) > 1 or said != said.strip():
            return True
        if any(s.start in self._mid_word or s.end in self._mid_word for s in value.spans):
            return True  # "[pizza]s"
        if any(self._depth[at] > 1 for span in value.spans for at in range(span.start, span.end)):
            return True
        if not all(self._spans.hold(*mention) for mention in find_mentions(text, said)):
            return True
        if value.is_name and f"<{span.slot}>" in (value.old.before[1], value.old.after) and " " in text:
            return True  # "[Austin] [Texas]"
        if self.spare & (cues.FEMALE | cues.MALE) and value.pool.holds_people:
            return True
        if not value.is_name and CHINESE_PART_OF_DAY.match(text, span.end):
            return True  # "[这个]下午"
        is_figure = scan(said).numbers and not value.is_name and not timing(said) - {"length"}
        if is_figure and self.spare & (cues.COMPANY | cues.PARTY):
            return True  # "[2] tickets for my wife and me"
        if value.is_name or not (when := timing(said)):
            return False
        # "from [Monday] to [Friday]", "[6] in the morning": no other time is sure to fit.
        others = (timing(other.old.text) for other in self.all if other is not value and not other.is_name)
        return any(when & other for other in others) or bool(self.spare & (PARTS_OF_DAY | cues.CALENDAR))

    def draw(self, rng: Random) -> Revision:
        generated, chosen = rng.random() < self.run.generated, self._given(rng)
        for value in self.values:
            if value not in chosen:
                options = chain(value.from_stock(rng) if self.stocked else (), value.options(generated, rng))
                if new := next((new for new in options if self._allows(value, new.text, chosen)), None):
                    chosen[value] = new
        revision = Revision()
        for value, new in chosen.items():
            for span in value.spans:
                said, now = self.turn.text[span.start : span.end], value.say(new.text, span)
                revision.edits.setdefault(0, []).append(Edit(span.start, span.end, now))
                held = {value.old.canonical: new.canonical or now, span.value: now, said: now}
                revision.labels |= {(span.domain, span.slot, old): label for old, label in held.items() if old}
        return revision

    def _given(self, rng: Random) -> dict[_Value, Spoken]:
        """The user's own values come first. A row is taken whole, or not at all."""
        chosen: dict[_Value, Spoken] = {}
        open_values = [value for value in self.values if not value.is_evidence] if self.run.context.given else []
        for value in open_values:
            span = value.spans[0]
            rows: list[Row] = [row for row in self.run.context.given.get(span.domain, ()) if span.slot in row]
            for row in rng.choices(rows, k=_TRIES) if rows and value not in chosen else ():
                links = {other.spans[0].slot: other for other in open_values if other not in chosen}
                trial = dict(chosen)
                for slot, other in (links | {span.slot: value}).items():
                    if slot in row and not self._allows(other, row[slot], trial):
                        break
                    trial |= {other: Spoken(row[slot])} if slot in row else {}
                else:
                    chosen = trial
                    break
        return chosen

    def _allows(self, value: _Value, new: str, chosen: dict[_Value, Spoken]) -> bool:
        """Different values stay different, numbers stay in their order, and no value is spoken unlabelled."""
        if not value.fits(new) or find_mentions(self.turn.text, new) or fold(new) == fold(value.old.text):
            return False
        if not self.spare.isdisjoint({*parts(new)} - {*parts(value.old.text)} - PLAIN - MEANINGFUL):
            return False  # "whether Rasa is [Rasa Open Source]"
        now = {other: chosen[other].text if other in chosen else other.old.text for other in self.all} | {
            value: new
        }
        meant = value.pool.meaning
        if any(
            meant(new) in (meant(now[other]), meant(other.old.text)) for other in self.all if other is not value
        ):
            return False
        when = [timing(now[other]) & _HOURS for other in self.all if not other.is_name]
        if timing(new) & _HOURS and not value.is_name and len({*filter(None, when)}) > 1:
            return False  # "[tonight] at [6 am]"
        numbers = [(read_number(other.old.text), read_number(now[other])) for other in self.all]
        pairs = [(was, amount) for was, amount in numbers if was is not None and amount is not None]
        return all((a < b) == (c < d) and c != d for (a, c), (b, d) in combinations(pairs, 2))
