"""Audit augmented chat transcripts against their sources. Exits with 1 on faults.

    python -m benchmarks.audit.chat SOURCE.jsonl OUTPUT.jsonl [--copies N] [--show N]

It reads only the files, and shares no code with reparley. Arguments are validated by `jsonschema`.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, FormatChecker

Record = dict[str, Any]
Links = frozenset[tuple[str, Any]]
"""The names and arguments that some source has together: "Oracle" and `ORCL`."""

NOISE = {"typos", "drop", "speech"}
WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
MOMENT = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")
HOUR = r" ?(?:[ap]m|o.clock|in the (?:morning|afternoon|evening))\b"
NAME = re.compile(r"(?<=[a-z] )(?!I\b)\d?[A-Z][\w&]*(?: [A-Z][\w&]+)*")
PERIOD = re.compile(
    r"\b(?:(?:last|this|next) (?:week|month|quarter|year|morning|\w+day)|yesterday|today|tomorrow)\b"
)


class Leaf(NamedTuple):
    message: int
    is_argument: bool
    slot: str
    value: Any


def load(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text("utf-8-sig").split("\n") if line.strip()]


def text(message: Record) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def parsed(written: Any) -> Any:
    with suppress(ValueError, TypeError):
        return json.loads(written)
    return written


def calls(message: Record) -> list[Record]:
    older = [message["function_call"]] if message.get("function_call") else []
    return [call["function"] for call in message.get("tool_calls") or ()] + older


def walk(value: Any, slot: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from walk(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from walk(item, slot)
    else:
        yield slot, value


def leaves(record: Record) -> Iterator[Leaf]:
    for at, message in enumerate(record["messages"]):
        for call in calls(message):
            yield from (Leaf(at, True, *leaf) for leaf in walk(parsed(call.get("arguments"))))
        if message["role"] in ("tool", "function"):
            yield from (Leaf(at, False, *leaf) for leaf in walk(parsed(text(message))))


def says(said: str, value: Any) -> bool:
    forms = [str(value).rstrip(".") or ".", *(WORDS[n] for n in range(len(WORDS)) if str(value) == str(n))]
    if re.fullmatch(r"\d{4,}(\.\d+)?", str(value)):
        forms.append(f"{float(value):,.0f}")
    if isinstance(value, float):
        forms += [f"{value:.2f}", f"{value:,.2f}", f"{value:g}"]
    bounded = rf"(?<![\w@&'’])(?<!\d[.:,])(?:{'|'.join(map(re.escape, forms))})(?![\w@&]|[.:,]\d|{HOUR})"
    return re.search(bounded, said, re.IGNORECASE if len(str(value)) > 4 or str(value).isdigit() else 0) is not None


def frame(record: Record) -> object:
    """All that may never change."""
    messages = [
        message
        if message["role"] in ("system", "developer")
        else (
            {key: value for key, value in message.items() if key not in ("content", "tool_calls", "function_call")},
            [call.get("id") for call in message.get("tool_calls") or ()],
            [(call["name"], [slot for slot, _ in walk(parsed(call.get("arguments")))]) for call in calls(message)],
        )
        for message in record["messages"]
    ]
    return {key: value for key, value in record.items() if key not in ("messages", "id")}, messages


def schema_errors(record: Record) -> set[str]:
    tools = [tool["function"] for tool in record.get("tools", ())] + record.get("functions", [])
    schemas = {tool["name"]: tool.get("parameters", {}) for tool in tools}
    return {
        f"{at} {call['name']} {error.json_path} {error.validator}"
        for at, message in enumerate(record["messages"])
        for call in calls(message)
        for error in Draft202012Validator(
            schemas.get(call["name"], {}), format_checker=FormatChecker()
        ).iter_errors(parsed(call.get("arguments")))
    }


def faults(source: Record, copy: Record, links: Links = frozenset()) -> Iterator[tuple[str, str]]:
    """The kind and the particulars of each fault that a copy has and its source lacks."""
    old, new = list(leaves(source)), list(leaves(copy))
    if frame(source) != frame(copy) or len(old) != len(new):
        yield "frame changed", ""
        return
    yield from (("outside schema", error) for error in schema_errors(copy) - schema_errors(source))
    pairs = [(was, now.value) for was, now in zip(old, new, strict=True) if type(was.value) in (str, int, float)]
    yield from _relations(pairs)
    yield from _speech(source, copy, pairs, links)
    for address in set(EMAIL.findall(json.dumps(copy))) - set(EMAIL.findall(json.dumps(source))):
        if not re.search(r"@example\.(com|org|net)$", address):
            yield "made-up address at a real domain", address


def _relations(pairs: list[tuple[Leaf, Any]]) -> Iterator[tuple[str, str]]:
    distinct = {(was.slot, was.value, now) for was, now in pairs}
    for (slot, a, x), (other, b, y) in combinations(distinct, 2):
        if (slot == other or (isinstance(a, str) and len(a) > 5)) and a == b and x != y:
            yield "equal values differ", f"{a!r}: {x!r}, {y!r}"
        if (
            slot == other
            and a != b
            and x == y
            and str(a).lower().replace("'", "") != str(b).lower().replace("'", "")
        ):
            yield "different values are equal", f"{a!r}, {b!r}: {x!r}"
        if (
            all(isinstance(v, str) and MOMENT.fullmatch(v) for v in (a, b))
            and len(a) == len(b)
            and (a < b) != (x < y)
        ):
            yield "order changed", f"{a}, {b}: {x}, {y}"
        for (part, new_part), (whole, new_whole) in (((a, x), (b, y)), ((b, y), (a, x))):
            if isinstance(part, str) and isinstance(whole, str) and re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]+", part):
                derived = re.search(r"[_@]", whole) and part.split()[0].lower() in whole
                if derived and new_part.split()[0].lower() not in new_whole:
                    yield "id does not follow the name", f"{new_part}: {new_whole}"


def _speech(source: Record, copy: Record, pairs: list[tuple[Leaf, Any]], links: Links) -> Iterator[tuple[str, str]]:
    moved = {(was.value, now) for was, now in pairs if was.value != now}
    values = {(was.value, now) for was, now in pairs if was.is_argument or (was.value, now) in moved}
    current = [str(now) for _, now in pairs]
    for was, now in zip(source["messages"], copy["messages"], strict=True):
        before, after = text(was), text(now)
        if was["role"] not in ("user", "assistant"):
            continue
        for a, b in values:
            if not str(a) or not says(before, a) or MOMENT.fullmatch(str(a)):
                continue
            held = any(says(longer, a) and longer != str(a) for longer, _ in map(_strings, moved))
            linked = any((name, b) in links for name in NAME.findall(after))
            if not (says(after, b) or held or linked):
                yield "value no longer spoken", f"{b!r} in {after!r}"
            if a != b and says(after, a) and not any(says(value, a) for value in current):
                yield "old value left behind", f"{a!r} in {after!r}"
        for a, b in moved if links and was["role"] == "user" else ():
            named = [name for name in NAME.findall(before) if (name, a) in links and not says(before, a)]
            coded = isinstance(a, str) and a.isupper() and a.isalpha() and named and named[0] not in after
            if coded and not says(after, b) and not any((name, b) in links for name in NAME.findall(after)):
                yield "code of another name", f"{b!r} for {after!r}"
        if not moved:
            if was["role"] == "assistant" and before != after:
                yield "reply changed for no value", after
            for phrase in (*NAME.findall(before), *PERIOD.findall(before)):
                if phrase.lower() not in after.lower():
                    yield "name or period lost", f"{phrase!r} in {after!r}"
    if moved and all(text(a) == text(b) for a, b in zip(source["messages"], copy["messages"], strict=True)):
        yield "calls changed and no words did", ""


def _strings(pair: tuple[Any, Any]) -> tuple[str, str]:
    return str(pair[0]), str(pair[1])


def pair(sources: list[Record], output: Path) -> list[tuple[Record, Record, list[str]]]:
    """Each copy with its source and its methods. Copies follow their original, and so do the lines of origins."""
    origins = [
        line["origin"] for line in load(output.with_name(f"{output.name}.origins.jsonl")) if line.get("origin")
    ]
    found, waiting, source = [], sources[::-1], None
    for record in load(output):
        if waiting and record == waiting[-1]:
            source = waiting.pop()
        elif source is not None:
            found.append((source, record, origins[len(found)]["methods"]))
    if waiting:
        sys.exit(f"{output}: {len(waiting)} originals are missing or were changed")
    return found


def changes(source: Record, copy: Record) -> str:
    """A copy for reading: its words with `[old→new]` where they changed, and the leaves that changed."""
    lines = []
    for was, now in zip(source["messages"], copy["messages"], strict=True):
        if was["role"] in ("user", "assistant") and text(was) != text(now):
            a, b = text(was).split(), text(now).split()
            shown = (
                " ".join(a[i:j]) if tag == "equal" else f"[{' '.join(a[i:j])}→{' '.join(b[k:m])}]"
                for tag, i, j, k, m in SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
            )
            lines.append(f"{was['role'][0]}: {' '.join(shown)}")
    cells = zip(leaves(source), leaves(copy), strict=True)
    lines.append("; ".join(dict.fromkeys(f"{a.value}→{b.value}" for a, b in cells if a.value != b.value)))
    return "\n".join(filter(None, lines))


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.audit.chat", description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path, help="what `reparley augment` wrote, originals included")
    parser.add_argument("--copies", type=int, default=4, help="copies asked for per source (default 4)")
    parser.add_argument("--show", type=int, default=0, help="print this many copies, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    sources = load(options.source)
    copies = pair(sources, options.output)
    for source, copy, _ in random.Random(options.seed).sample(copies, min(options.show, len(copies))):
        print(changes(source, copy), end="\n\n")
    links = frozenset(
        (name, leaf.value)
        for source in sources
        for message in source["messages"]
        for name in (NAME.findall(text(message)) if message["role"] == "user" else ())
        for leaf in leaves(source)
        if leaf.is_argument
    )
    found = [list(faults(source, copy, links)) for source, copy, _ in copies]
    report = {
        "asked": len(sources) * options.copies,
        "copies": len(copies),
        "not_noise_only": sum(not NOISE.issuperset(methods) for _, _, methods in copies),
        "with_new_values": sum("values" in methods for _, _, methods in copies),
        "faulty": sum(map(bool, found)),
        "faults": Counter(kind for each in found for kind, _ in each),
        "examples": list(dict.fromkeys(f"{kind}: {detail}" for each in found for kind, detail in each))[:12],
    }
    print(json.dumps(report, ensure_ascii=False))
    return int(any(found))


if __name__ == "__main__":
    sys.exit(main())
