"""Audit augmented ConvLab, DSTC11, DialEval or USS files against their source. Exits with 1 on faults.

It reads only the written files. A copy whose turns were regrouped is checked for its spans and references alone.
The spoken forms and self-corrections of `speech` are beyond it.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

Json = Any
Faults = Iterator[tuple[str, str]]
"""The kind of each, and what shows it."""

NOISE = {"drop", "typos"}
REGROUPING = {"mix", "recombine", "sequential", "compose"}
RENAMING = {"values", "entities"}
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
FRAME = set(
    """a an the i me my we us our you your it its they them their that this these those there is are was were
    be been am do does did have has had can could would will shall should might to of for at in on about
    and or if whether what which how please tell know like want need wondering wonder let see also just
    really so well yes yeah ok okay sure thanks thank hi hello s m d ll ve re t any some get find look
    looking able first before great good perfect no not don much very as with sounds fine then too now
    oh actually give make think hoping interested information info help possible provide maybe perhaps
    possibly something someone thing things seem seems such lot quite try trying wanted needed hope
    getting looks sound guess believe kindly hey details""".split()
)


@dataclass
class Report:
    sources: int = 0
    copies: int = 0
    noise_only: int = 0
    faults: list[tuple[str, str, str]] = field(default_factory=list)
    """The copy's source, the kind and what shows it."""

    def add(self, origin: Json, faults: Faults) -> None:
        self.copies += 1
        self.noise_only += NOISE.issuperset(origin["methods"])
        self.faults += [(origin["source"], *fault) for fault in faults]


def words(text: str) -> list[str]:
    found = re.findall(r"[\u3400-\u9fff]|[^\W_]+", text.lower().replace("&", " and "))
    return [str(NUMBERS.index(word)) if word in NUMBERS else word for word in found]


def says(text: str, value: str) -> bool:
    return bool(wanted := " ".join(words(value))) and f" {wanted} " in f" {' '.join(words(text))} "


def load(path: Path) -> Json:
    return json.loads(path.read_text("utf-8-sig"))


def audit(source: Path, output: Path) -> Report:
    """Both are in one format, which is told from the source."""
    if (source / "logs.json").exists():
        return _dstc11(source, output)
    if source.suffix == ".txt":
        return _rated(_uss(source), _uss(output))
    dialogues, tables = _unified(source)
    if "dialogue_id" in dialogues[0]:
        return _convlab(dialogues, _unified(output)[0], tables)
    return _rated(_dialeval(dialogues), _dialeval(load(output)))


def _unified(path: Path) -> tuple[Json, list[Json]]:
    """The dialogues, and the rows of the tables that are zipped with them."""
    if not is_zipfile(path):
        return load(path), []
    with ZipFile(path) as archive:
        files = {Path(name).name: json.loads(archive.read(name)) for name in archive.namelist() if name[-1] != "/"}
    tables = [table for name, table in files.items() if name.lower().endswith("db.json") and type(table) is list]
    return files["dialogues.json"], [row for table in tables for row in table]


def _convlab(sources: Json, written: Json, rows: list[Json]) -> Report:
    by_id = {dialogue["dialogue_id"]: dialogue for dialogue in sources}
    trained = [dialogue for dialogue in sources if dialogue["data_split"] == "train"] or sources
    report, named = Report(len(trained)), {" ".join(words(row["name"])): row for row in rows if "name" in row}
    for dialogue in written:
        if origin := dialogue.get("reparley_origin"):
            source = by_id[origin["source"]]
            leak = source["data_split"] != trained[0]["data_split"]
            report.add(origin, iter([("held-out copied", "")]) if leak else _copy(source, dialogue, named))
        elif dialogue != by_id.get(dialogue["dialogue_id"]):
            report.faults.append((dialogue["dialogue_id"], "original changed", ""))
    return report


def _acts(turn: Json) -> list[Json]:
    acts = (act for group in turn.get("dialogue_acts", {}).values() for act in group)
    return sorted(acts, key=lambda act: (act["intent"], act["domain"], act["slot"]))


def _misplaced(dialogue: Json) -> list[str]:
    spanned = ((turn["utterance"], act) for turn in dialogue["turns"] for act in _acts(turn) if "start" in act)
    return [act["value"] for text, act in spanned if text[act["start"] : act["end"]] != act["value"]]


def _cells(value: Json, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text in a nest of labels, with the last key above it, which is its slot."""
    if isinstance(value, dict):
        for name in sorted(value):
            yield from _cells(value[name], name)
    elif isinstance(value, list):
        for item in value:
            yield from _cells(item, key)
    elif isinstance(value, str):
        yield key, value


def _labels(dialogue: Json) -> list[tuple[str, str]]:
    found = list(_cells([dialogue.get("goal", {}).get("inform"), dialogue.get("user_state_final")]))
    for turn in dialogue["turns"]:
        found += [(act["slot"], act["value"]) for act in _acts(turn) if "value" in act]
        found += _cells([turn.get(key) for key in ("state", "booked", "service_call", "db_query", "user_state")])
    return found


def _copy(source: Json, copy: Json, named: dict[str, Json]) -> Faults:
    if len(misplaced := _misplaced(copy)) > len(_misplaced(source)):
        yield "span misses its value", misplaced[0]
    if REGROUPING.intersection(copy["reparley_origin"]["methods"]):
        return
    old, new = _labels(source), _labels(copy)
    if [slot for slot, _ in old] != [slot for slot, _ in new] or len(source["turns"]) != len(copy["turns"]):
        yield "labels added or lost", ""
        return
    yield from _relations(old, new)
    renamed = {was: now for (_, was), (_, now) in zip(old, new, strict=True) if words(was) != words(now)}
    whole = " ".join(turn["utterance"] for turn in source["turns"])
    for before, after in zip(source["turns"], copy["turns"], strict=True):
        yield from _turn(before, after, renamed, whole)
    for was, now in renamed.items():
        described = [dialogue.get("goal", {}).get("description", "") for dialogue in (source, copy)]
        if says(described[0], was) and not says(described[1], now) and not was.isdigit():
            yield "goal's text not changed", was
    if len(untrue := _untrue(copy, named)) > len(_untrue(source, named)):
        yield "entity misdescribed", untrue[0]


def _relations(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> Faults:
    """Equal values stay equal and different ones different. Figures are compared within their slot."""
    becomes: dict[tuple[str, str], str] = {}
    was_once: dict[tuple[str, str], str] = {}
    for (slot, before), (_, after) in zip(old, new, strict=True):
        was, now = "".join(words(before)), "".join(words(after))
        if becomes.setdefault((slot if was.isdigit() else "", was), now) != now:
            yield "one value became two", f"{slot}: {before} → {after}"
        other = was_once.setdefault((slot, now), was)
        if other != was and "|" not in before and SequenceMatcher(None, other, was).ratio() < 0.6:
            yield "two values became one", f"{slot}: {other} and {was} → {after}"


def _turn(before: Json, after: Json, renamed: dict[str, str], whole: str) -> Faults:
    was, now = before["utterance"], after["utterance"]
    pairs = [(a["value"], b["value"]) for a, b in zip(_acts(before), _acts(after), strict=True) if "value" in a]
    held = zip(_cells(before.get("state")), _cells(after.get("state")), strict=True)
    for old, new in (*pairs, *((a, b) for (_, a), (_, b) in held if a != b)):
        if says(was, old) and not says(now, new) and old not in ("dontcare", "yes", "no", "1"):
            yield "value no longer spoken", f"{new!r} in {now!r}"
    for old in renamed:
        current = (*renamed.values(), *(value for _, value in pairs))
        rest = [value for value in current if says(value, old) and says(now, value)]
        if says(was, old) and says(now, old) and not rest and not "".join(words(old)).isdigit():
            yield "old value left behind", f"{old!r} in {now!r}"
    if [act["slot"] for act in _acts(before)] != [act["slot"] for act in _acts(after)]:
        yield "labels added or lost", now
    for old in (old for old in renamed if any(old in act["slot"].split("-")[1:] for act in _acts(after))):
        yield "old value left behind", f"{old!r} in an act's slot"
    if before["speaker"] == "system" and was != now and not renamed and not re.search(r"\d", whole):
        yield "system turn changed", now
    for domain, results in before.get("db_results", {}).items():
        asked = [turn.get("service_call", {}).get(domain, {}).get("parameters", {}) for turn in (before, after)]
        for old_row, new_row in zip(results, after["db_results"][domain], strict=True):
            if any(old_row.get(k) == v and new_row.get(k) != asked[1][k] for k, v in asked[0].items()):
                yield "result does not fit the call", now
        cells = [{cell.lower() for _, cell in _cells(turn["db_results"])} for turn in (before, after)]
        if any(old.lower() in cells[0] and new.lower() not in cells[1] for old, new in pairs if not old.isdigit()):
            yield "offer not among the results", now


def _untrue(dialogue: Json, named: dict[str, Json]) -> list[str]:
    """What the system says of the one entity last named that its row contradicts."""
    found, row = [], None
    for turn in (turn for turn in dialogue["turns"] if turn["speaker"] == "system"):
        told = [(act["slot"].replace(" ", ""), act["value"]) for act in _acts(turn) if "value" in act]
        if names := {" ".join(words(value)) for slot, value in told if slot == "name"}:
            name = names.pop()
            row = None if names else named.get(name) or named.get(f"the {name}") or named.get(name[4:])
        for slot, value in told:
            if row and slot in ("phone", "area", "food", "pricerange") and not says(row.get(slot, value), value):
                found.append(f"{row['name']}: {slot} {value}")
    return found


def _dstc11(source: Path, output: Path) -> Report:
    def read(folder: Path) -> tuple[list[tuple[Json, Json]], Json]:
        base = next(at / "knowledge.json" for at in (folder, folder.parent) if (at / "knowledge.json").exists())
        return list(zip(load(folder / "logs.json"), load(folder / "labels.json"), strict=True)), load(base)

    (sources, old_base), (written, base) = read(source), read(output)
    report, known = Report(len(sources)), {json.dumps(instance, sort_keys=True) for instance in sources}
    if any(base[domain].get(id) != entity for domain in old_base for id, entity in old_base[domain].items()):
        report.faults.append(("knowledge.json", "original changed", ""))
    everyone = {word for domain in base.values() for entity in domain.values() for word in words(entity["name"])}
    for (log, label), entry in zip(written, _entries(output / "origins.jsonl", len(written)), strict=True):
        if origin := entry.get("origin"):
            made = label | {"reparley_origin": origin}
            report.add(origin, _instance(*sources[int(origin["source"]) - 1], log, made, base, everyone))
        elif json.dumps((log, label), sort_keys=True) not in known:
            report.faults.append((log[-1]["text"], "original changed", ""))
    return report


def _entries(origins: Path, count: int) -> list[Json]:
    """Those of an origin file, or for want of one the positions of `count` originals."""
    if not origins.exists():
        return [{"id": str(at + 1)} for at in range(count)]
    return list(map(json.loads, origins.read_text("utf-8").splitlines()[1:]))


def _snippet(base: Json, to: Json) -> tuple[str, str]:
    entity = base[to["domain"]][str(to["entity_id"])]
    document = entity[f"{to['doc_type']}s"][str(to["doc_id"])]
    text = document["sentences"][str(to["sent_id"])] if "sent_id" in to else " ".join(document.values())
    return entity["name"], text


def _instance(old_log: Json, old: Json, log: Json, label: Json, base: Json, everyone: set[str]) -> Faults:
    """`everyone` has the words of all entities' names."""
    if label["target"] != old["target"] or len(label.get("knowledge", ())) != len(old.get("knowledge", ())):
        yield "labels added or lost", ""
    if not label["target"] or not old["target"]:
        return
    before, after = (" | ".join(turn["text"] for turn in turns) for turns in (old_log, log))
    names: set[str] = set()
    for was, now in zip(old["knowledge"], label["knowledge"], strict=False):
        try:
            (old_name, old_text), (name, text) = _snippet(base, was), _snippet(base, now)
        except KeyError:
            yield "reference to no snippet", str(now)
            return
        names.update(words(old_name))
        if Counter(words(text)) - Counter(words(old_text)) - Counter(words(f"{name} a an") * 4):
            yield "snippet says something else", text
        if says(before, old_name.removeprefix("THE ")) and not says(after, name.removeprefix("THE ")):
            yield "entity no longer named", f"{name} in {after}"
        if name != old_name and says(f"{after} | {label['response']} | {text}", old_name):
            yield "old value left behind", old_name
    if set(words(label["response"])) - set(words(old["response"])) - everyone - {"a", "an"}:
        yield "response says something else", label["response"]
    renamed = set(words(after)) - set(words(before)) if "entities" in label["reparley_origin"]["methods"] else ()
    for word in set(words(old_log[-1]["text"])) - set(words(log[-1]["text"])) - FRAME:
        if not (renamed and any(SequenceMatcher(None, word, part).ratio() > 0.65 for part in names | everyone)):
            yield "aspect lost", f"{word!r} in {log[-1]['text']!r}"


def _uss(path: Path) -> list[Json]:
    """Dialogues as `_rated` wants them. The origin file lists them in the same order."""
    blocks = re.split(r"\n\s*\n", path.read_text("utf-8-sig").strip("\n"))
    dialogues = []
    for block, entry in zip(
        blocks, _entries(path.with_name(f"{path.name}.origins.jsonl"), len(blocks)), strict=True
    ):
        rows = [line.split("\t") for line in block.split("\n")]
        turns = [(row[0] == "USER", row[1]) for row in rows]
        dialogues.append({**entry, "turns": turns, "labels": [row[2:] for row in rows]})
    return dialogues


def _dialeval(entries: Json) -> list[Json]:
    return [
        {
            "id": str(entry["id"]),
            "origin": entry.get("reparley_origin"),
            "turns": [(turn["sender"] == "customer", "\n".join(turn["utterances"])) for turn in entry["turns"]],
            "labels": entry.get("annotations"),
        }
        for entry in entries
    ]


def _rated(sources: list[Json], written: list[Json]) -> Report:
    report, by_id = Report(len(sources)), {dialogue["id"]: dialogue for dialogue in sources}
    for dialogue in written:
        if origin := dialogue.get("origin"):
            report.add(origin, _conversation(by_id[origin["source"]], dialogue))
        elif any(dialogue[key] != by_id[dialogue["id"]][key] for key in ("turns", "labels")):
            report.faults.append((dialogue["id"], "original changed", ""))
    return report


def _conversation(source: Json, copy: Json) -> Faults:
    speakers = [[is_user for is_user, _ in dialogue["turns"]] for dialogue in (source, copy)]
    if source["labels"] != copy["labels"] or speakers[0] != speakers[1]:
        yield "ratings or turns changed", ""
    elif RENAMING.isdisjoint(copy["origin"]["methods"]):
        for (is_user, was), (_, now) in zip(source["turns"], copy["turns"], strict=True):
            if not is_user and was != now:
                yield "system turn changed", now
            if any(word.isdigit() and word != "1" for word in {*words(was)} ^ {*words(now)}):
                yield "number changed", f"{was!r} → {now!r}"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.audit.corpora", description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--copies", type=int, default=4, help="copies asked for per source (default 4)")
    options = parser.parse_args(arguments)
    report = audit(options.source, options.output)
    share = (report.copies - report.noise_only) / (report.sources * options.copies)
    print(f"{report.copies:,} copies of {report.sources:,} sources; {share:.1%} of those asked for, noise aside")
    for kind, count in Counter(kind for _, kind, _ in report.faults).most_common():
        print(f"{count:,} {kind}")
        for source, _, shown in [fault for fault in report.faults if fault[1] == kind][:5]:
            print(f"    {source}: {shown}")
    return 1 if report.faults else 0


if __name__ == "__main__":
    sys.exit(main())
