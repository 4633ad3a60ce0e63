"""`goal`: what the user was asked to do, by domain and as the `message` that they were shown."""

from collections.abc import Mapping
from typing import Any

from reparley.dialogue.model import Goal, Target
from reparley.formats.multiwoz import forms, names
from reparley.formats.multiwoz.forms import BOOK, Form
from reparley.formats.multiwoz.metadata import BLANK
from reparley.formats.wire import note

_WANTED = ("info", "book")
_FAILING = ("fail_info", "fail_book")
_SECTIONS = frozenset({*_WANTED, *_FAILING, "reqt"})

_BLANK_GOAL: Form = {domain: {} for domain in BLANK} | {"message": []}
_BLANK_TARGET: Form = {"info": {}, "fail_info": {}}


def read_goal(goal: Mapping[str, Any]) -> Goal:
    blank, targets = dict(goal), []
    for key, form in goal.items():
        if isinstance(form, dict) and not _SECTIONS.isdisjoint(form):
            targets.append(_read_target(key.lower(), form))
            blank[key] = {}
    message = goal.get("message")
    description: tuple[str, ...] = ()
    if message and isinstance(message, str):
        description, blank["message"] = (message,), ""
    elif _is_strings(message):
        description, blank["message"] = tuple(goal["message"]), []
    return Goal(tuple(targets), description, {"blank": blank})


def write_goal(goal: Goal) -> Form:
    written = dict(note(goal.extra, "blank", _BLANK_GOAL))
    keys = {key.lower(): key for key in written}
    for target in goal.targets:
        domain = target.domain.lower()
        written[keys.get(domain, domain)] = _write_target(target)
    if goal.description:
        joined = isinstance(written.get("message"), str)
        written["message"] = " ".join(goal.description) if joined else goal.description
    return written


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _read_target(domain: str, form: Form) -> Target:
    blank = dict(form)
    wanted, failing = _take(blank, *_WANTED), _take(blank, *_FAILING)
    requests = form["reqt"] if _is_strings(form.get("reqt")) else []
    if requests:
        blank["reqt"] = []
    requested = tuple(map(names.slot_of_key, requests))
    odd = {slot: key for slot, key in zip(requested, requests, strict=True) if _request(domain, slot) != key}
    return Target(domain, wanted, failing, requested, {"blank": blank, "keys": odd} if odd else {"blank": blank})


def _write_target(target: Target) -> Form:
    form = dict(note(target.extra, "blank", _BLANK_TARGET))
    _fill(form, *_WANTED, target.values)
    _fill(form, *_FAILING, target.failing)
    if target.requested:
        keys = note(target.extra, "keys", {})
        form["reqt"] = [keys.get(slot) or _request(target.domain, slot) for slot in target.requested]
    return form


def _request(domain: str, slot: str) -> str:
    return "car type" if (domain, slot) == ("taxi", "type") else names.key_of_slot(slot)


def _take(form: Form, search: str, book: str) -> dict[str, str]:
    """Blank two sections of a target's form, and return what they had. Flags such as `invalid` stay."""
    values: forms.Values = {}
    for section, prefix in ((search, ""), (book, BOOK)):
        if isinstance(filled := form.get(section), dict):
            texts = {key: value for key, value in filled.items() if isinstance(value, str)}
            form[section] = filled | forms.take(texts, prefix, values)
    return {slot: value for slot, (value,) in values.items()}


def _fill(form: Form, search: str, book: str, given: Mapping[str, str]) -> None:
    values: forms.Values = {slot: (value,) for slot, value in given.items()}
    for section, prefix in ((search, ""), (book, BOOK)):
        if isinstance(form.get(section), dict):
            form[section] = forms.fill(form[section], prefix, values)
    forms.extend(form, search, book, values)
