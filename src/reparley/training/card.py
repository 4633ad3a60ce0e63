"""The card in a model's folder: which version of the layout it has, and how the model was made."""

from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from reparley.dialogue.corpus import Corpus
from reparley.errors import InputError

VERSION = 1
FILE = "card.json"
PRETRAIN = "pretrain"
"""The `task` of what `pretrain` makes."""


class Data(Struct, frozen=True):
    """The dialogues that a model was trained on, without their text."""

    dialogues: int
    digest: str
    files: tuple[str, ...] = ()
    """Names, not paths."""


class Card(Struct, frozen=True, kw_only=True):
    """Enough to load a model, and to make it again from the same data."""

    version: int = VERSION
    task: str
    model: str
    settings: dict[str, Any]
    seed: int
    data: Data
    dev: Data | None = None
    recipe: dict[str, Any] | None = None
    """As in a recipe file, with the copies in each epoch."""
    start: "Card | None" = None
    """The card of the model that this one was trained further from."""
    steps: int = 0
    loss: float = 0.0
    dev_scores: tuple[tuple[int, float], ...] = ()
    """The step and result of each check. The weights are those of the best."""
    seconds: float = 0.0
    notes: tuple[str, ...] = ()
    """What was left out of the data, and why."""
    software: dict[str, str] = msgspec.field(default_factory=lambda: software())


def software() -> dict[str, str]:
    return {package: version(package) for package in ("reparley", "torch", "transformers")}


def describe(corpus: Corpus) -> Data:
    """Count dialogues, and name them by a digest that any change to them would change."""
    summed, count = blake2b(digest_size=16), 0
    for count, dialogue in enumerate(corpus, 1):  # noqa: B007
        summed.update(msgspec.json.encode(dialogue, enc_hook=repr))
    for subject in corpus.knowledge:
        summed.update(msgspec.json.encode(subject, enc_hook=repr))
    return Data(count, summed.hexdigest(), tuple(file.name for file in corpus.inputs))


def write_card(card: Card, folder: Path) -> None:
    (folder / FILE).write_bytes(msgspec.json.format(msgspec.json.encode(card)) + b"\n")


def read_card(folder: Path) -> Card:
    """The card of a saved model, or `InputError`."""
    file = folder / FILE
    if not folder.exists():
        raise InputError(folder, "no such folder; a model is the folder that `reparley train` wrote")
    if not file.is_file():
        raise InputError(folder, f"this is not a model that reparley trained: it has no {FILE}")
    try:
        fields = msgspec.json.decode(file.read_text("utf-8-sig"), type=dict[str, Any])
        if fields.get("version", VERSION) != VERSION:
            raise InputError(file, f"this release reads models of version {VERSION} only; upgrade reparley")
        return msgspec.convert(fields, Card)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(file, f"the card is damaged: {error}") from error


def read_trained_card(folder: Path) -> Card:
    """The card of a model that can predict."""
    if (card := read_card(folder)).task == PRETRAIN:
        raise InputError(folder, "this model is only pretrained; give it to `reparley train` as --base")
    return card
