"""All the entities that a corpus knows, for the methods that put one in place of another."""

from reparley.dialogue.inventory import Inventory
from reparley.methods.values.database.gazetteer import gazetteer
from reparley.methods.values.table import Table


class Catalogue:
    """A table for each domain that has rows and, where there is a database, the names in it."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        domains = [*inventory.database, *(domain for domain, rows in inventory.rows.items() if rows)]
        self.tables = {domain: Table(domain, inventory) for domain in domains}
        self.names = gazetteer(self.tables.values()) if inventory.database else None

    def proper_name(self, value: str) -> str:
        """A value as the database has it, if it has it: "the copper kettle" for "copper kettle"."""
        entry = self.names and self.names.get(value)
        return entry.name if entry else value
