"""Check MultiWOZ copies against the database: entities keep their facts, and searches their outcome."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from . import multiwoz
from .lexicon import MENTION, Lexicon
from .model import DONTCARE, EVERYDAY, PLACE_SLOTS, Dialogue, Fault, Row, key_of
from .pairing import Link, Pair
from .reading import load_json
from .speech import TIME, says

_NAME_FIELD = {"attraction": "name", "hotel": "name", "restaurant": "name", "train": "trainid"}
# Details point to one entity wherever they are said; a trait such as "north" could be anything's.
_DETAILS = ("address", "phone", "postcode", "leaveat", "arriveby", "price", "duration", "entrancefee")
_TRAITS = ("area", "food", "pricerange", "stars", "type", "day", "departure", "destination")
_SEARCHED = (*_TRAITS, "name", "internet", "parking", "leaveat", "arriveby")
_DISTRICT = re.compile(r" (?:centre|cherry hinton|chesterton|fen ditton)$")  # often left unsaid

Query = frozenset[tuple[str, str]]


def _fits(row: Row, slot: str, wanted: str) -> bool:
    if slot in ("leaveat", "arriveby") and TIME.fullmatch(wanted):
        return row[slot] >= wanted if slot == "leaveat" else row[slot] <= wanted
    return row.get(slot) == ("yes" if wanted == "free" and slot in ("internet", "parking") else wanted)


def _queries(dialogue: Dialogue) -> list[dict[str, Query]]:
    """What the user is searching for in each domain, at each turn."""
    queries = []
    current: dict[str, Query] = {}
    for turn in dialogue.turns:
        wanted = defaultdict(set)
        for label in turn.labelled("state"):
            if label.service in _NAME_FIELD and label.slot in _SEARCHED and label.meaning != DONTCARE:
                wanted[label.service].add((label.slot, label.meaning))
        current = current | {domain: frozenset(items) for domain, items in wanted.items()}
        queries.append(current)
    return queries


def _row(raw: dict[str, object]) -> Row:
    values = {multiwoz.slot_name(field): value for field, value in raw.items() if isinstance(value, str)}
    row = {slot: key_of(value, slot, False) for slot, value in values.items()}
    # "51 minutes" and "10.10 pounds" are said with many units, or none.
    return row | {slot: row[slot].split()[0] for slot in ("price", "duration") if slot in row}


class Database:
    def __init__(self, folder: Path) -> None:
        self._rows = {domain: list(map(_row, load_json(folder / f"{domain}_db.json"))) for domain in _NAME_FIELD}
        self._named: dict[str, list[Row]] = defaultdict(list)  # several trains can share an id
        self._domain: dict[str, str] = {}
        self._addresses = {row.get("address") for rows in self._rows.values() for row in rows}
        self.lexicon = Lexicon()
        for domain, rows in self._rows.items():
            for row in rows:
                name = row[_NAME_FIELD[domain]]
                self._named[name].append(row)
                self._domain[name] = domain
                self.lexicon.add(name, place=domain != "train")
                for slot in {"address", "phone", "postcode", "food"} & row.keys():
                    self.lexicon.add(row[slot])
        for address in sorted(filter(None, self._addresses)):
            if (street := _DISTRICT.sub("", address)) != address and street[0].isdigit():
                self.lexicon.add_form(street, address)
        self._fitting = cache(self._find_fitting)
        self._names = cache(self._find_names)
        self._descriptions = cache(self._find_descriptions)

    def _find_fitting(self, domain: str, slot: str, wanted: str) -> frozenset[int]:
        return frozenset(index for index, row in enumerate(self._rows[domain]) if _fits(row, slot, wanted))

    def _find_names(self, words: str) -> list[str]:
        return [key for key in self.lexicon.split(words)[0] if key in self._domain and key not in EVERYDAY]

    def _count(self, domain: str, query: Query) -> int:
        known = [(slot, wanted) for slot, wanted in query if slot != "name" or wanted in self._domain]
        fitting = sorted((self._fitting(domain, *item) for item in known), key=len)
        return len(frozenset.intersection(*fitting)) if fitting else len(self._rows[domain])

    def _unlinked_names(self, dialogue: Dialogue, index: int) -> list[str]:
        """A user's names may change places, so the labelled ones are linked by their labels alone."""
        turn = dialogue.turns[index]
        labelled = {label.meaning for label in turn.labels if label.where != "state"} if turn.user else set()
        return [name for name in self._names(dialogue.words(index)) if name not in labelled]

    def name_links(self, pair: Pair) -> Iterator[Link]:
        """Link the names that the two texts give in the same places, labelled or not."""
        for index in range(len(pair.source.turns)):
            before, after = (self._unlinked_names(dialogue, index) for dialogue in (pair.source, pair.copy))
            if [self._domain[name] for name in before] == [self._domain[name] for name in after]:
                for names in zip(before, after, strict=True):
                    domain = self._domain[names[0]]
                    yield Link(index, *(multiwoz.label("text", "", domain, "name", name) for name in names))

    def _entity_links(self, pair: Pair) -> list[Link]:
        return [
            link
            for link in pair.links
            if link.old.meaning in self._domain and (link.old.slot in PLACE_SLOTS or link.old.slot == "trainid")
        ]

    def _searches(self, pair: Pair) -> Iterator[tuple[int, str, int, int]]:
        """At each turn and for each domain, how many rows fit the source's state and the copy's."""
        for index, (before, after) in enumerate(zip(_queries(pair.source), _queries(pair.copy), strict=True)):
            for domain in sorted(before.keys() & after.keys()):
                yield index, domain, self._count(domain, before[domain]), self._count(domain, after[domain])

    def implied_changes(self, pair: Pair) -> Iterator[tuple[str, str]]:
        """What may change in the text without a label: result counts, and the facts of a replaced entity."""
        yield from ((str(old), str(new)) for _, _, old, new in self._searches(pair))
        for link in self._entity_links(pair):
            for old in self._named[link.old.meaning]:
                for new in self._named.get(link.new.meaning, []):
                    slots = old.keys() & new.keys() & {*_DETAILS, *_TRAITS}
                    yield from ((old[slot], new[slot]) for slot in slots if old[slot] != new[slot])

    def search_faults(self, pair: Pair) -> Iterator[Fault]:
        """A search that found nothing still does, one that found something too, and true counts stay true."""
        reported = set()
        for index, domain, old, new in self._searches(pair):
            message = f"{old} {domain} rows fitted the state, and now {new} do"
            if bool(old) != bool(new) and domain not in reported:
                reported.add(domain)
                yield Fault("db-match", index, domain, message)
            if _gives_count(pair.source, index, domain, old) and not says(pair.copy.words(index), str(new)):
                yield Fault("db-count", index, domain, f"{message}: {pair.copy.turns[index].text!r}")

    def entity_faults(self, pair: Pair) -> Iterator[Fault]:
        """A named entity is in the database, fits what it fitted, and is described by its own row."""
        links = self._entity_links(pair)
        queries = list(zip(_queries(pair.source), _queries(pair.copy), strict=True))
        for link in links:
            domain = self._domain[link.old.meaning]
            if link.new.meaning not in self._domain:
                if not any(says(name, link.new.meaning) for name in self._domain):
                    yield link.fault("db-entity", "the database has no such entity")
            elif link.turn is not None:
                before, after = (dict(query.get(domain, ())) for query in queries[link.turn])
                for slot in sorted(before.keys() & after.keys()):
                    fitted = any(_fits(row, slot, before[slot]) for row in self._named[link.old.meaning])
                    if fitted and not any(_fits(row, slot, after[slot]) for row in self._named[link.new.meaning]):
                        yield link.fault("db-misfit", f"it does not fit {slot}={after[slot]}")
        current: dict[str, list[Link]] = {}  # by domain, the entities last named
        for index in range(len(pair.source.turns)):
            named = defaultdict(list)
            for link in links:
                if link.turn == index and link.new.meaning in self._domain:
                    named[self._domain[link.old.meaning]].append(link)
            current |= named
            for domain, entities in current.items():
                for link in {(link.old.meaning, link.new.meaning): link for link in entities}.values():
                    yield from self._fact_faults(pair, index, domain, link)

    def _fact_faults(self, pair: Pair, index: int, domain: str, link: Link) -> Iterator[Fault]:
        turn = pair.source.turns[index]
        if turn.user:
            return
        labelled = {act.slot for act in turn.labelled("act") if act.service == domain}
        traits = [slot for slot in _TRAITS if link.turn == index or slot in labelled]
        mentioned, before = self._descriptions(pair.source.words(index))
        after = pair.copy.words(index)
        stars = re.findall(r"(\d) stars?\b|(?:rating|stars?) (?:of|is) (\d)", before)
        for slot in (*_DETAILS, *traits):
            # Trains that share an id run both ways, so either station will do.
            slots = ("departure", "destination") if slot in ("departure", "destination") else (slot,)
            old = {row[slot] for row in self._named[link.old.meaning] if slot in row} - EVERYDAY
            if slot == "stars" and slot not in labelled:  # and not "4 nights"
                old &= {number for found in stars for number in found}
            if any(fact in mentioned or says(before, fact) for fact in old):
                new = {row.get(name, "") for row in self._named[link.new.meaning] for name in slots}
                if not any(says(after, fact) or fact in self.lexicon.split(after)[0] for fact in new):
                    message = f"{link.new.meaning} has {slot} {' or '.join(sorted(new))}: {after!r}"
                    yield Fault("entity-details", index, slot, message)

    def _find_descriptions(self, words: str) -> tuple[list[str], str]:
        """The mentions, and the text without names and addresses, whose "centre" describes nothing."""
        mentions, rest = self.lexicon.split(words)
        kept = (MENTION if key in self._domain or key in self._addresses else key for key in mentions)
        return mentions, " ".join(next(kept) if word == MENTION else word for word in rest)

    def timetable_faults(self, pair: Pair) -> Iterator[Fault]:
        """A time that the system took from the timetable of the route asked for is still in it."""
        queries = _queries(pair.source), _queries(pair.copy)
        for link in pair.links:
            if link.turn is None or pair.source.turns[link.turn].user or not TIME.fullmatch(link.old.meaning):
                continue
            wanted = [dict(side[link.turn].get("train", ())) for side in queries]
            quoted = link.old.service in ("train", "") and link.old.meaning not in wanted[0].values()
            if (
                quoted
                and link.old.meaning in self._timetable(wanted[0])
                and link.new.meaning not in self._timetable(wanted[1])
            ):
                yield link.fault("db-timetable", "no train on the route leaves or arrives then")

    def _timetable(self, wanted: dict[str, str]) -> set[str]:
        if not {"departure", "destination"} <= wanted.keys():
            return set()
        route = (
            self._fitting("train", slot, wanted[slot])
            for slot in ("departure", "destination", "day")
            if slot in wanted
        )
        rows = (self._rows["train"][index] for index in frozenset.intersection(*route))
        return {row[slot] for row in rows for slot in ("leaveat", "arriveby")}


def _gives_count(dialogue: Dialogue, index: int, domain: str, count: int) -> bool:
    turn = dialogue.turns[index]
    if turn.user or not says(dialogue.words(index), str(count)):
        return False
    if acts := turn.labelled("act"):
        return any((act.service, act.slot) == (domain, "choice") and says(act.meaning, str(count)) for act in acts)
    # With no system acts to go by, trust a number that counts nothing else and answers a new search.
    states = [
        {label.meaning for label in dialogue.turns[at].labelled("state") if label.service == domain}
        if at >= 0
        else set()
        for at in (index - 3, index - 1)
    ]
    counting = re.search(
        rf"(?<!\S){count}(?!\S| (?:star|minute|pound|people|night|seat|ticket))", dialogue.words(index)
    )
    return count > 1 and bool(counting) and bool(states[1] - states[0])
