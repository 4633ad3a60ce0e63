"""Writes docs/catalogue.md by running each built-in method on the demo corpus.

.venv/bin/python scripts/write_catalogue.py            # those that need only the base install
.venv/bin/python scripts/write_catalogue.py --models   # the others too, whose examples are otherwise kept
"""

import json
import re
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from pathlib import Path

import reparley
from reparley import Corpus, Dialogue, Stage
from reparley.demo.corpus import demo_corpus
from reparley.methods import MethodInfo, find_method
from reparley.report.accounts import method_notes

PAGE = Path(__file__).resolve().parents[1] / "docs/catalogue.md"
HEAD = """\
# Catalogue of methods

Each example is the output of that method alone on the demo corpus, with seed 0 and, unless it says otherwise, the
default settings. [Methods](methods.md) explains the rules and settings.
[A script](../scripts/write_catalogue.py) writes this page.
"""
SLOW = {"model": "google/flan-t5-base"}
SETTINGS = {"back-translate": SLOW, "paraphrase": SLOW, "recombine": {"new_values": False}}
NO_EXAMPLE = {"llm": "What it writes depends on the chat model that you name."}
SHOWN, WIDTH, LONGEST = 3, 100, 4
SLOW_STEP = 8
"""The slow model gets one dialogue in so many."""

Pair = tuple[Dialogue, Dialogue]


def run(method: MethodInfo) -> list[Pair]:
    """Each copy with its source."""
    demo = demo_corpus()
    sources = {d.id: d for d in list(demo)[:: SLOW_STEP if SETTINGS.get(method.name) is SLOW else 1]}
    recipe = {"version": 1, "methods": {method.name: SETTINGS.get(method.name)}}
    copies = reparley.augment(Corpus.of(sources.values(), demo.schema), recipe=recipe, copies=1, originals=False)
    return [(sources[copy.origin.source], copy) for copy in copies if copy.origin]


def changed_turns(pairs: list[Pair]) -> Iterator[str]:
    """Some of the user's, from across the corpus."""
    changes = [
        (old.text, new.text)
        for source, copy in pairs
        for old, new in zip(source.turns, copy.turns, strict=True)
        if old.speaker == "user" and old.text != new.text and max(len(old.text), len(new.text)) <= WIDTH
    ]
    for old, new in changes[:: max(1, len(changes) // SHOWN)][:SHOWN]:
        yield from (f"source  {old}", f"copy    {new}", "")


def changed_stretch(pairs: list[Pair]) -> Iterator[str]:
    """The first place where a copy parts from its source, after the last turn that they share."""
    for pair in pairs:
        source, copy = ([f"{turn.speaker:<8}{turn.text}" for turn in each.turns] for each in pair)
        _, start, old_end, _, new_end = next(
            step for step in SequenceMatcher(None, source, copy).get_opcodes() if step[0] != "equal"
        )
        start = max(0, start - 1)
        sides = {"source": source[start:old_end][:LONGEST], "copy": copy[start:new_end][:LONGEST]}
        if all(len(lines) > 1 and max(map(len, lines)) <= WIDTH + 8 for lines in sides.values()):
            for name, lines in sides.items():
                yield from (f"{'' if at else name:<8}{line}" for at, line in enumerate(lines))
            return


def listed(settings: Mapping[str, object]) -> str:
    return ", ".join(f"`{name}: {json.dumps(value)}`" for name, value in settings.items())


def example(method: MethodInfo) -> str:
    if method.name in NO_EXAMPLE:
        return NO_EXAMPLE[method.name]
    shown = changed_stretch if find_method(method.name).stage is Stage.STRUCTURE else changed_turns
    if not (lines := "\n".join(shown(run(method))).strip()):
        raise SystemExit(f"{method.name} gives no example on the demo corpus")
    changes = listed(SETTINGS.get(method.name, {}))
    return (f"With {changes}:\n\n" if changes else "") + f"```text\n{lines}\n```"


def catalogue(present: str, *, models: bool = False) -> str:
    """The page. Without `models`, examples that need more than the base install come from the `present` one."""
    kept = dict(re.findall(r"^## `(.*?)`\n.*?^Defaults: .*?\n\n(.*?)\n(?=\n## |\Z)", present, re.M | re.S))
    sections = [HEAD]
    for method in (method for method in reparley.list_methods() if not method.package):
        is_kept = (method.extra or method.also_needs) and not models and method.name in kept
        notes = "".join(f" {note[0].upper()}{note[1:]}." for note in method_notes(method))
        defaults = listed(method.settings)
        shown = kept[method.name] if is_kept else example(method)
        sections.append(f"## `{method.name}`\n\n{method.summary}{notes}\n\nDefaults: {defaults}\n\n{shown}\n")
    return "\n".join(sections)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--models", action="store_true", help="also run the methods that need a model or WordNet")
    present = PAGE.read_text("utf-8") if PAGE.exists() else ""
    PAGE.write_text(catalogue(present, models=parser.parse_args().models), "utf-8")
