"""Check that each label agrees with the text, its canonical value and the schema."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from .model import DONTCARE, FLAGS, Dialogue, Fault, Label, Slot, Span
from .pairing import Link, Pair
from .speech import NUMBER, TYPED, plain, says

Aliases = dict[str, set[str]]

# Short names that are common knowledge, and do not hold the city's own as "Reno, NV" does.
_NICKNAMES = """abq=albuquerque, atl=atlanta, atx=austin, beantown=boston, cdmx=mexico city, chi town=chicago,
    cincy=cincinnati, h town=houston, hk=hong kong, indy=indianapolis, jax=jacksonville, joburg=johannesburg,
    kc=kansas city, kl=kuala lumpur, la=los angeles, mpls=minneapolis, nola=new orleans, nyc=new york,
    okc=oklahoma city, philly=philadelphia, phx=phoenix, rio=rio de janeiro, sac=sacramento,
    salt lake=salt lake city, san fran=san francisco, sf=san francisco, slc=salt lake city, vegas=las vegas"""


def find_aliases(dialogues: Iterable[Dialogue]) -> Aliases:
    """The other ways in which a corpus says each canonical value: `nyc` for `new york`."""
    aliases: Aliases = defaultdict(set)
    for dialogue in dialogues:
        if dialogue.sgd and not aliases:
            for nickname, _, city in (entry.strip().partition("=") for entry in _NICKNAMES.split(",")):
                aliases[plain(city, True)].add(plain(nickname, True))
        for turn in dialogue.turns:
            for label in turn.labelled("act"):
                if label.keys[0] != label.meaning and not TYPED.fullmatch(label.meaning):
                    aliases[label.meaning].add(label.keys[0])
    return dict(aliases)


def _covers(span: Span) -> bool:
    if span.covered is None:
        return False
    if span.tokens:
        return plain(span.covered, False) == plain(span.values[0], False)
    return span.covered.lower() in map(str.lower, span.values)


def span_faults(pair: Pair) -> Iterator[Fault]:
    """A span covers its value. One that was off in the source may stay on the same words."""
    for index, before, after in pair.turns():
        spans = (sorted(turn.spans, key=lambda span: span.slot) for turn in (before, after))
        for old, new in zip(*spans, strict=True):
            inherited = not _covers(old) and (
                old.covered is None or new.covered == old.covered or new.values != old.values
            )
            if not _covers(new) and not inherited:
                yield Fault("span", index, new.slot, f"{new.slot} covers {new.covered!r}, not {new.values}")


def _turns_saying(dialogue: Dialogue, label: Label, turns: Iterable[int]) -> list[int]:
    return [turn for turn in turns if any(says(dialogue.words(turn), key) for key in label.keys)]


def _said_of_another_slot(dialogue: Dialogue, turn: int, label: Label) -> bool:
    """In "for 1 day" the 1 is the length of the stay, though the number of rooms is 1 as well."""
    if not (dialogue.sgd and NUMBER.fullmatch(label.meaning)):
        return False
    others = (span.covered or "" for span in dialogue.turns[turn].spans if span.slot != label.slot)
    taken = sum(plain(covered, True).split().count(label.meaning) for covered in others)
    return 0 < dialogue.words(turn).split().count(label.meaning) <= taken


def _is_spoken(pair: Pair, link: Link, turn: int) -> bool:
    """Whether the copy says the value where the source did: in this turn, or else before, or else after."""
    if not link.changed and _said_of_another_slot(pair.source, turn, link.old):
        return True
    everywhere = range(len(pair.source.turns))
    for turns in ([turn] if link.old.where == "act" else [], range(turn + 1), everywhere):
        if spoken := _turns_saying(pair.source, link.old, turns):
            return bool(_turns_saying(pair.copy, link.new, spoken))
        if not link.changed and turns:
            return True
    return bool(_turns_saying(pair.copy, link.new, everywhere))


def unspoken_faults(pair: Pair) -> Iterator[Fault]:
    """What was spoken still is, and a value that nobody says has not changed."""
    for link in pair.links:
        if link.turn is None or link.old.where not in ("act", "state"):
            continue
        if link.old.meaning in FLAGS or link.new.meaning in FLAGS:
            reworded = pair.source.words(link.turn) != pair.copy.words(link.turn)
            if link.changed and (not reworded or DONTCARE in (link.old.meaning, link.new.meaning)):
                yield link.fault("value-unspoken", "nothing in the text says so")
        elif not _is_spoken(pair, link, link.turn):
            yield link.fault("value-unspoken", f"not said in {pair.copy.turns[link.turn].text!r}")


def _agrees(label: Label, aliases: Aliases) -> bool:
    spoken, meaning = label.keys[0], label.meaning
    if TYPED.fullmatch(meaning):
        return spoken == meaning
    return says(spoken, meaning) or spoken in aliases.get(meaning, ())


def canonical_faults(pair: Pair, aliases: Aliases) -> Iterator[Fault]:
    """A spoken form means its canonical value, and the forms that a state lists mean one thing."""
    for link in pair.links:
        old, new = link.old, link.new
        if old.where == "state" and new.meaning.count(" / ") > old.meaning.count(" / "):
            yield link.fault("canonical", "the listed forms mean different things")
        if old.where == "act" and _agrees(old, aliases) and not _agrees(new, aliases):
            # A nickname may give way to one that this corpus happens not to use.
            nickname = new.keys[0]
            known = nickname in aliases or any(nickname in forms for forms in aliases.values())
            if old.keys[0] == old.meaning or not link.changed or known:
                yield link.fault("canonical", f"its canonical value is {new.meaning!r}")


def schema_faults(dialogue: Dialogue, categories: dict[Slot, frozenset[str]]) -> Iterator[Fault]:
    """Categorical slots hold listed values. MultiWOZ acts quote the text, so they are exempt."""
    seen: set[tuple[str, ...]] = set()
    for index, turn in dialogue.parts():
        labels = (label for label in turn.labels if dialogue.sgd or label.where in ("state", "goal"))
        values = {(label.where, label.service, label.slot, label.meaning) for label in labels}
        for service, rows in turn.results.items():
            values |= {("result", service, *item) for row in rows for item in row.items()}
        values -= seen
        seen |= values
        for where, service, slot, value in sorted(values):
            allowed = categories.get((service, slot))
            if allowed and value not in allowed and value != DONTCARE:
                about = f"{where} {service}.{slot}"
                yield Fault("not-in-schema", index, about, f"{about}={value}")
