"""`knowledge.json`: domain → entity id → its name, reviews and FAQs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Raw

from reparley.dialogue.model import Document, Subject
from reparley.formats import jsonfile
from reparley.formats.dstc11.instances import NAME
from reparley.formats.wire import Wire, note


class _Faq(Wire):
    question: str
    answer: str


class _Review(Wire):
    sentences: dict[str, str]
    traveler_type: Any = None
    dishes: Any = None
    drinks: Any = None


class _Entity(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"name": None, "reviews": {}, "faqs": {}}

    name: str | None
    reviews: dict[str, _Review]
    faqs: dict[str, _Faq]


def read_knowledge(path: Path) -> list[Subject]:
    return [
        _read_subject(domain, id, jsonfile.entry(path, f"{domain} {id}", raw, _Entity))
        for domain, entities in jsonfile.load(path, dict[str, dict[str, Raw]]).items()
        for id, raw in entities.items()
    ]


def write_knowledge(subjects: Iterable[Subject], path: Path) -> None:
    base: dict[str, dict[str, _Entity]] = {}
    for subject in subjects:
        entity = _Entity(subject.name or None, {}, {}, unknown=note(subject.extra, NAME))
        base.setdefault(subject.domain, {})[subject.id] = entity
        for document in subject.documents:
            said, unknown = document.sentences, note(document.extra, NAME)
            if document.kind == "faq":
                entity.faqs[document.id] = _Faq(said.get("question", ""), said.get("answer", ""), unknown=unknown)
            else:
                entity.reviews[document.id] = _Review(said, *note(document.extra, "about", ()), unknown=unknown)
    jsonfile.save(path, base)


def items_of(review: Document) -> tuple[str, ...]:
    """The dishes and drinks that a review is about."""
    lists = note(review.extra, "about", ())[1:]
    return tuple(item for items in lists if isinstance(items, list) for item in items if isinstance(item, str))


def _read_subject(domain: str, id: str, entity: _Entity) -> Subject:
    reviews = [
        Document("review", key, r.sentences, {"about": [r.traveler_type, r.dishes, r.drinks], NAME: r.unknown})
        for key, r in entity.reviews.items()
    ]
    faqs = [
        Document("faq", key, {"question": faq.question, "answer": faq.answer}, faq.unknown and {NAME: faq.unknown})
        for key, faq in entity.faqs.items()
    ]
    return Subject(domain, id, entity.name or "", (*reviews, *faqs), entity.unknown and {NAME: entity.unknown})
