"""One HTML page that needs no other file: sources beside copies, rejected candidates, and diversity."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import sources
from reparley.formats.api import StrPath
from reparley.formats.output import Output
from reparley.pipeline.candidate import Rejection
from reparley.pipeline.summary import Summary
from reparley.report import comparison, diversity
from reparley.report.accounts import remarks
from reparley.report.ratings import charts
from reparley.report.sample import Family, Sample
from reparley.report.templates import render

MAX_CARDS = 300
MAX_ROWS = 3000
"""Turns on a page, beyond the few cards that each method is sure of."""
_SHOWN_COPIES = 4
_SHOWN_REJECTIONS = 8


class Card(NamedTuple):
    """A dialogue on the page, beside its source if that is known."""

    dialogue: Dialogue
    source: Dialogue | None
    rows: list[comparison.Row]
    cut_short: bool


class Refusals(NamedTuple):
    """Candidates of one method that were rejected for one reason."""

    method: str
    reason: str
    examples: list[tuple[str, comparison.Row]]


def page_path(path: StrPath) -> Path:
    """The path, if it can be a page's."""
    if sources.suffix(path := Path(path)) not in (".html", ".htm"):
        raise InputError(path, "a page is one HTML file; give it a name that ends in .html")
    return path


def write_page(output: Output, title: str, sample: Sample, summary: Summary | None = None) -> None:
    """Write the page of a completed sample. Only a run has a summary, and so rejected candidates."""
    measured = [(family.source, family.copies) for family in sample.drawn() if family.source and family.copies]
    page = render(
        "page.html.jinja",
        script="page.js",
        title=title,
        sample=sample,
        summary=summary,
        remarks=list(remarks(summary)) if summary else [],
        diversity=diversity.measure(measured, sample.combinations) if measured else None,
        cards=_cards(sample),
        charts_of=charts,
        refusals=[_refusals(*key, found) for key, found in sorted(summary.examples.items())] if summary else [],
    )
    output.main("").write_text(page, encoding="utf-8")


def _cards(sample: Sample) -> list[Card]:
    """As many as fit, then each method's own if it has too few, all in the corpus's order."""
    chosen: dict[int, tuple[int, Card]] = {}
    rows = 0
    for family, dialogue in _candidates(sample.drawn()):
        if len(chosen) == MAX_CARDS or rows >= MAX_ROWS:
            break
        chosen[id(dialogue)] = family.position, (card := _card(family, dialogue))
        rows += len(card.rows)
    for method, families in sample.by_method.items():
        shown = sum(1 for _, card in chosen.values() if (o := card.dialogue.origin) and method in o.methods)
        for family in families[shown:]:
            chosen[id(family.copies[0])] = family.position, _card(family, family.copies[0])
    return [card for _, card in sorted(chosen.values(), key=lambda pair: pair[0])]


def _candidates(families: list[Family]) -> Iterator[tuple[Family, Dialogue]]:
    """A few copies of each source; the sources without any; and last, the further copies."""
    yield from ((family, copy) for family in families for copy in family.copies[:_SHOWN_COPIES])
    yield from ((family, family.source) for family in families if family.source and not family.copies)
    further = zip_longest(*([(family, copy) for copy in family.copies[_SHOWN_COPIES:]] for family in families))
    yield from (pair for pairs in further for pair in pairs if pair)


def _card(family: Family, dialogue: Dialogue) -> Card:
    source = family.source if family.source is not dialogue else None
    rows = comparison.compare(source, dialogue) if source else comparison.alone(dialogue)
    return Card(dialogue, source, rows, len(dialogue.turns) > comparison.MAX_TURNS)


def _refusals(method: str, reason: str, rejections: Iterable[Rejection]) -> Refusals:
    distinct = list(dict.fromkeys(rejections))[:_SHOWN_REJECTIONS]
    return Refusals(method, reason, [(r.source, comparison.compare_texts(r.before, r.after)) for r in distinct])
