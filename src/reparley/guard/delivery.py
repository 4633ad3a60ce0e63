"""The guard on a dialogue whose user turns were given the marks of speech."""

from reparley.dialogue.inventory import Inventory
from reparley.dialogue.source import Source


def reject_delivery(source: Source, candidate: Source, inventory: Inventory) -> str | None:
    """Why the labels may no longer be right, or None."""
    known = {fault[:2] for fault in source.faults}
    return next((fault.kind.replace("-", " ") for fault in candidate.faults if fault[:2] not in known), None)
