"""Check SGD's service results against the calls, the offers and what the source knows of each entity."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from .model import DONTCARE, Dialogue, Fault, Row

_NAME_SLOTS = (
    "venue",
    "event_location",
    "theater_name",
    "restaurant_name",
    "hotel_name",
    "place_name",
    "property_name",
    "attraction_name",
    "dentist_name",
    "doctor_name",
    "stylist_name",
    "therapist_name",
    "address",  # a rented house has no other name
)
_FIELDS = {
    **dict.fromkeys(("address", "street_address", "venue_address", "address_of_location"), "address"),
    "phone_number": "phone",
    **dict.fromkeys(("city", "location", "destination", "area", "where_to", "city_of_event"), "city"),
}


def result_faults(dialogue: Dialogue) -> Iterator[Fault]:
    """Results fit the call; what the system offers, tells and counts is in the results."""
    results: dict[str, list[Row]] = {}
    offered: dict[str, list[Row]] = {}  # the rows that fit all that has been said of the current offer
    for index, turn in enumerate(dialogue.turns):
        results |= turn.results
        offered |= turn.results
        acts = [] if turn.user else turn.labelled("act")
        offered |= {act.service: results.get(act.service, []) for act in acts if act.role == "OFFER"}
        for argument in turn.labelled("call"):
            found = {row.get(argument.slot, argument.meaning) for row in results.get(argument.service, [])}
            if argument.meaning != DONTCARE and found - {argument.meaning}:
                yield Fault("result-misfit", index, argument.slot, f"{argument} returned {sorted(found)}")
        for act in acts:
            if act.role == "INFORM_COUNT" and act.meaning != str(count := len(results.get(act.service, []))):
                yield Fault("result-count", index, act.slot, f"{act}, with {count} results")
            elif act.role in ("OFFER", "INFORM"):
                rows = [row for row in offered.get(act.service, []) if row.get(act.slot) == act.meaning]
                if rows:
                    offered[act.service] = rows
                else:
                    yield Fault("offer-not-in-results", index, act.slot, f"{act} is not in the offered row")


def _entities(dialogue: Dialogue) -> Iterator[tuple[int, str, Row]]:
    """Each result that has an address or phone number, as (turn, name, details)."""
    for index, turn in enumerate(dialogue.turns):
        for row in (row for rows in turn.results.values() for row in rows):
            if name_slot := next((slot for slot in _NAME_SLOTS if slot in row), None):
                details = {field: row[slot] for slot, field in _FIELDS.items() if slot in row}
                if details.keys() - {"city"}:
                    yield index, row[name_slot], details


class Directory:
    """The entities in the source's results. A chain has one name and several branches."""

    def __init__(self, dialogues: Iterable[Dialogue]) -> None:
        self._branches: dict[str, list[Row]] = defaultdict(list)
        self._owners: dict[str, str] = {}
        for dialogue in dialogues:
            for _, name, details in _entities(dialogue):
                if details not in self._branches[name]:
                    self._branches[name].append(details)
                self._owners |= {value: name for field, value in details.items() if field != "city"}

    def faults(self, dialogue: Dialogue) -> Iterator[Fault]:
        """A known entity has its own details, and an invented one has nobody else's."""
        for index, name, details in _entities(dialogue):
            if name not in self._branches:
                for field, value in details.items():
                    if field != "city" and value in self._owners:
                        message = f"{name} has the {field} of {self._owners[value]}"
                        yield Fault("entity-details", index, field, message)
                continue
            branches = self._branches[name]
            for field, value in details.items():
                branches = [branch for branch in branches if branch.get(field, value) == value]
                if not branches:
                    kind = "entity-moved" if field == "city" else "entity-details"
                    yield Fault(kind, index, field, f"{name} does not have the {field} {value}")
                    break
