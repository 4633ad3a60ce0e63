"""States and goals are forms: fixed keys, of which a few are filled in.

Reading takes the values out into the model and leaves the blank form in an `extra`: the file's keys, and
its own words for "unset" and for indifference. Writing fills that form in from the model.
"""

from collections.abc import Mapping
from typing import Any

from reparley.dialogue.model import DONTCARE
from reparley.formats.multiwoz import names

Form = dict[str, Any]
Values = dict[str, tuple[str, ...]]

BOOK = "book"
"""The prefix of the slots that a form keeps in its booking section."""


def take(form: Mapping[str, Any], prefix: str, values: Values) -> Form:
    """Move what a form has into `values`, and return it blank."""
    blank = dict(form)
    for key, spelt in form.items():
        if isinstance(spelt, str):
            if spelt not in names.UNSET:
                value = names.read_value(spelt)
                values[prefix + names.slot_of_key(key)] = (value,)
                blank[key] = "" if value == spelt else spelt
        elif spelt and isinstance(spelt, list) and all(isinstance(each, str) for each in spelt):
            values[prefix + names.slot_of_key(key)] = tuple(spelt)
            blank[key] = []
    return blank


def fill(blank: Mapping[str, Any], prefix: str, values: Values) -> Form:
    """Fill in a blank form, removing from `values` what it has keys for."""
    form = dict(blank)
    for key, spelt in blank.items():
        if values and (forms := values.pop(prefix + names.slot_of_key(key), None)):
            if isinstance(spelt, list):
                form[key] = forms
            else:
                form[key] = names.spell_value(DONTCARE, str(spelt)) if forms[0] == DONTCARE else forms[0]
        elif spelt and isinstance(spelt, str) and spelt not in names.UNSET:
            form[key] = ""
    return form


def extend(form: Form, search: str, book: str, values: Values) -> None:
    """Add the values that a filled form had no keys for to its `search` or `book` section."""
    for slot, forms in values.items():
        booked = slot.startswith(BOOK) and slot not in (BOOK, "booked")
        section, key = (book, slot.removeprefix(BOOK)) if booked else (search, names.key_of_slot(slot))
        if forms:
            form[section] = {**form.get(section, {}), key: forms[0]}
