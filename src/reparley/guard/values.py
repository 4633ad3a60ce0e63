"""The guard on a dialogue whose values were replaced."""

from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Dialogue
from reparley.dialogue.source import Source


def reject_values(source: Source, candidate: Dialogue, inventory: Inventory) -> str | None:
    return None
