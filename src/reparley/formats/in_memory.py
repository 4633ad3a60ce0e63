"""Dialogues that a caller holds: objects, dicts or a data frame's rows."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from reparley.dialogue.limits import TOO_DEEP, within_limits
from reparley.dialogue.model import Dialogue
from reparley.errors import ReparleyError

Example = Dialogue | Mapping[str, Any]


def as_dialogues(source: Example | Iterable[Example]) -> Iterator[Dialogue]:
    return within_limits(_dialogue(example, number) for number, example in enumerate(_examples(source)))


def _examples(source: Any) -> Iterable[object]:
    if isinstance(source, Mapping) and any(hasattr(split, "features") for split in source.values()):
        raise ReparleyError(f"this holds several splits ({', '.join(source)}); give one, such as data['train']")
    if isinstance(source, Dialogue | Mapping):
        return [source]
    rows: Iterable[object] = source.to_dict("records") if hasattr(source, "itertuples") else source
    return rows


def _dialogue(example: object, number: int) -> Dialogue:
    if isinstance(example, Dialogue):
        return example
    if not isinstance(example, Mapping):
        raise ReparleyError(f"row {number}: expected a dict or a Dialogue, not {type(example).__name__}")
    from reparley.formats.dicts import from_dict

    try:
        return from_dict(example, number)
    except RecursionError:
        raise ReparleyError(f"row {number}: it is {TOO_DEEP}") from None
