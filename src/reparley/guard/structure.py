"""The guard on a dialogue whose turns were rearranged, joined or taken from others."""

from reparley.dialogue.inventory import Inventory
from reparley.dialogue.source import Source


def reject_structure(source: Source, candidate: Source, inventory: Inventory) -> str | None:
    """Why a restructured dialogue's labels may be wrong, or None."""
    known = {fault.message for fault in source.faults}
    return next((fault.kind.replace("-", " ") for fault in candidate.faults if fault.message not in known), None)
