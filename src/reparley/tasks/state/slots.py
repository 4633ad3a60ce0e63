"""Which slots a corpus's states could hold."""

from collections.abc import Collection

from reparley.dialogue.corpus import Corpus, Service
from reparley.dialogue.states import Key
from reparley.errors import ReparleyError, unknown

MULTIWOZ = {
    "attraction": "area name type",
    "hotel": "area bookday bookpeople bookstay internet name parking pricerange stars type",
    "restaurant": "area bookday bookpeople booktime food name pricerange",
    "taxi": "arriveby departure destination leaveat",
    "train": "arriveby bookpeople day departure destination leaveat",
}
"""The 30 slots that published figures are for. Hospital, police and bus are left out of those."""


def scored_slots(gold: Corpus, domains: Collection[str]) -> tuple[set[Key], Collection[str]]:
    """The slots that count toward slot accuracy, and the domains that scoring is limited to, if any."""
    slots, used = set[Key](), set[str]()
    for dialogue in gold:
        used.update(dialogue.domains)
        slots.update((s.domain, slot) for turn in dialogue.turns for s in turn.states for slot in s.values)
    standard = {(domain, slot) for domain, names in MULTIWOZ.items() for slot in names.split()}
    if gold.format == "multiwoz" or standard <= {(d, s) for d in gold.schema for s in gold.schema[d].slots}:
        slots, domains = slots | standard, domains or MULTIWOZ
    else:
        used.update(domain for domain, _ in slots)
        slots |= {(domain, slot) for domain in used & gold.schema.keys() for slot in _wanted(gold.schema[domain])}
    known = {domain for domain, _ in slots}
    for domain in domains:
        if domain not in known:
            raise ReparleyError(unknown("domain", domain, known))
    return slots, domains


def _wanted(service: Service) -> Collection[str]:
    """The slots that the service's intents take, as opposed to those that it only reports; or else all."""
    return {slot for slots in service.intents.values() for slot in slots} or service.slots
