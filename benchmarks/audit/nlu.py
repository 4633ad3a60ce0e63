"""Audit augmented Rasa, BIO, CoNLL or table files against their source. Exits with 1 on faults.

    python -m benchmarks.audit.nlu SOURCE OUTPUT [--copies 4] [--json]

It is for lone utterances, not tables of dialogues.
The output must have its originals and its origin file, which gives the source and the methods of each copy.
"""

import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import combinations
from pathlib import Path
from typing import Any

from .nlu_files import Example, Files, read

_NOISE = {"drop", "typos", "speech"}
_RESHAPING = {"crop", "sequential", "mix", "recombine", "compose"}
"""Methods that may leave a labelled value out, or bring one in."""
_NEW_VALUES = {"values", "speech", *_RESHAPING}
_NEW_NAMES = {"entities", "speech", *_RESHAPING}
_NEGATION = re.compile(r"\b(?:no|not|never|nope|nah|without|cannot|dont|cant|wont|doesnt|didnt|isnt)\b|n['’ ]t\b")
_ARTICLE = re.compile(r"\b(?:an?|the) +(?=\0)")


def audit(source: Path, output: Path, copies: int = 4) -> dict[str, Any]:
    """The counts, and each fault as its kind and the text that has it."""
    before, after = read(source), read(output)
    faults = [*_lost(before, after), *(Counter(after.flaws) - Counter(before.flaws))]
    origins = _origins(output)
    originals = {_digest(example): example for example in before.examples}
    by_id: dict[str, list[Example]] = defaultdict(list)
    for example in before.examples:
        for entry in origins[_digest(example)]:
            by_id[entry["id"]].append(example)
    intents, meanings = defaultdict(set), defaultdict(set)
    for example in after.examples:
        intents[_words(example.text)].add(example.intent)
    for entity in (entity for example in before.examples for entity in example.entities):
        meanings[entity.said.lower()].add(entity.value)
    for form, value in before.synonyms:
        meanings[form.lower()].add(value)
    new = list((Counter(after.examples) - Counter(before.examples)).elements())
    known = {(_words(example.text), example.intent) for example in before.examples}
    said = Counter(_words(example.text) for example in (*before.examples, *new))
    varied = 0
    for copy, times in Counter(new).items():
        made = [entry["origin"] for entry in origins[_digest(copy)] if "origin" in entry]
        pairs = [(parent, {*origin["methods"]}) for origin in made for parent in by_id[origin["source"]]]
        if not pairs:
            faults.append(("no-source", copy.text))
            continue
        found = min((list(_faults(parent, copy, methods)) for parent, methods in pairs), key=len)
        if times > 1 or copy.text == getattr(originals.get(_digest(copy)), "text", None):
            found.append("duplicate")
        if len(intents[words := _words(copy.text)]) > 1 and words and (words, copy.intent) not in known:
            found.append("text-of-another-intent")
        elif copy.intent and words and said[words] > times and "duplicate" not in found:
            found.append("only-case-or-punctuation")
        if any(e.value and e.value not in meanings[e.said.lower()] for e in copy.entities):
            found += ["wrong-canonical-value"] * ("speech" not in pairs[0][1])
        faults += [(kind, copy.text) for kind in found]
        varied += bool(pairs[0][1] - _NOISE)
    asked = max(len(before.examples) * copies, 1)
    return {
        "sources": len(before.examples),
        "copies": len(new),
        "yield": len(new) / asked,
        "yield_without_noise_only": varied / asked,
        "faults": faults,
    }


def _lost(before: Files, after: Files) -> Iterator[tuple[str, str]]:
    yield from (("original-lost", example.text) for example in Counter(before.examples) - Counter(after.examples))
    yield from (("other-content-lost", text[:80]) for text in Counter(before.others) - Counter(after.others))


def _faults(parent: Example, copy: Example, methods: set[str]) -> Iterator[str]:
    if copy.intent != parent.intent:
        yield "intent-changed"
    if any(not e.said.strip() or e.said != e.said.strip() for e in copy.entities if e not in parent.entities):
        yield "ragged-span"
    if methods & _RESHAPING:
        return
    old, new = (sorted(example.entities, key=lambda e: e.label) for example in (parent, copy))
    if [entity.label for entity in old] != [entity.label for entity in new]:
        yield "slots-changed"
        return
    was, now = ([_words(entity.said) for entity in entities] for entities in (old, new))
    if sorted(was) != sorted(now) and not methods & _NEW_VALUES:
        yield "value-damaged"
    around_was, around_now = parent.around.lower(), copy.around.lower()
    if methods == {"values"}:
        if _ARTICLE.sub("", around_was).split() != _ARTICLE.sub("", around_now).split():
            yield "other-text-changed"
        if any((a == b) != (c == d) for (a, c), (b, d) in combinations(zip(was, now, strict=True), 2)):
            yield "equality-changed"
        if any(f" {value} " in f" {_words(around_now)} " for value in {*was} ^ {*now} if value not in ("a", "an")):
            yield "unlabelled-mention"
    was_negated, is_negated = (bool(_NEGATION.search(text)) for text in (around_was, around_now))
    if was_negated != is_negated and (was_negated or "phrases" not in methods):  # "that's all": "I need no more"
        yield "negation-changed"
    if not methods & _NEW_NAMES and sorted(re.findall(r"\d+", around_was)) != sorted(
        re.findall(r"\d+", around_now)
    ):
        yield "number-changed"


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def _digest(example: Example) -> str:
    return blake2b("".join(example.text.split()).encode(), digest_size=8).hexdigest()


def _origins(output: Path) -> dict[str, list[Any]]:
    """The entries of the origin file, by the digest of their text."""
    file = output / "origins.jsonl" if output.is_dir() else output.with_name(f"{output.name}.origins.jsonl")
    entries = defaultdict(list)
    for entry in map(json.loads, file.read_text("utf-8").splitlines()[1:]) if file.exists() else ():
        for position, digest in enumerate(entry["said"]):
            origin = entry.get("origin") and {
                **entry["origin"],
                "source": f"{entry['origin']['source']}:{position}",
            }
            entries[digest].append({"id": f"{entry['id']}:{position}", **({"origin": origin} if origin else {})})
    return entries


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.audit.nlu", description=__doc__)
    parser.add_argument("source", type=Path, help="the file or folder that was augmented")
    parser.add_argument("output", type=Path, help="the file or folder that was written, in the same format")
    parser.add_argument("--copies", type=int, default=4, help="copies asked for per source (default 4)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(arguments)
    report = audit(options.source, options.output, options.copies)
    if options.json:
        print(json.dumps(report, indent=2, ensure_ascii=False))
    else:
        shares = (
            f"{report['yield']:.1%} of those asked for; {report['yield_without_noise_only']:.1%} not noise only"
        )
        print(f"{report['sources']} sources, {report['copies']} copies ({shares}), {len(report['faults'])} faults")
        for kind, count in Counter(kind for kind, _ in report["faults"]).most_common():
            print(f"  {kind}: {count}, such as {[text for k, text in report['faults'] if k == kind][:3]}")
    return 1 if report["faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
