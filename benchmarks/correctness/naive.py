"""The augmenter that a user would write in an afternoon, as a baseline for the audit.

It replaces state values in annotated spans, acts and states, deletes random words outside the spans,
and fixes the offsets. It knows nothing of canonical values, service results, goals or what words mean.
"""

import argparse
import copy
import json
import random
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.audit.multiwoz import UNSET
from benchmarks.audit.reading import UnreadableError, dialogue_files, load_json, schema_file

Json = dict[str, Any]
Swaps = dict[str, str]  # by lower-cased old value
Bounds = tuple[int, int]


def state_tables(dialogue: Json) -> Iterator[Json]:
    """Each mapping from slot to value (MultiWOZ 2.1) or to a list of values (SGD)."""
    for entry in dialogue.get("log", []):
        for parts in entry["metadata"].values():
            yield from (parts["semi"], parts["book"])
    for turn in dialogue.get("turns", []):
        yield from (frame["state"]["slot_values"] for frame in turn["frames"] if "state" in frame)


def state_values(dialogue: Json) -> Iterator[tuple[str, str]]:
    for table in state_tables(dialogue):
        for slot, values in table.items():
            for value in values if isinstance(values, list) else [values]:
                if isinstance(value, str) and value not in (*UNSET, "dontcare"):
                    yield slot, value


def swapped(value: Any, swaps: Swaps) -> Any:
    if isinstance(value, list):
        return [swapped(item, swaps) for item in value]
    return swaps.get(value.lower(), value) if isinstance(value, str) else value


def rewrite(
    text: str, spans: list[Bounds], swaps: Swaps, drop: float, rng: random.Random
) -> tuple[str, dict[Bounds, Bounds]]:
    """The new text, and where each span went. Spans that overlap an earlier one are not moved."""

    def thinned(gap: str) -> str:
        return re.sub(r"(?<!\S)\w+ ", lambda word: "" if rng.random() < drop else word[0], gap)

    result, position, moved = "", 0, {span: span for span in spans}
    for start, end in sorted(moved):
        if position <= start < end:
            result += thinned(text[position:start])
            value = swapped(text[start:end], swaps)
            moved[start, end] = len(result), len(result) + len(value)
            result, position = result + value, end
    return result + thinned(text[position:]), moved


def edit_sgd_turn(turn: Json, swaps: Swaps, drop: float, rng: random.Random) -> None:
    spans = [span for frame in turn["frames"] for span in frame["slots"] if "start" in span]
    bounds = [(span["start"], span["exclusive_end"]) for span in spans]
    turn["utterance"], moved = rewrite(turn["utterance"], bounds, swaps, drop, rng)
    for span, old in zip(spans, bounds, strict=True):
        span["start"], span["exclusive_end"] = moved[old]
    for label in spans + [action for frame in turn["frames"] for action in frame.get("actions", [])]:
        label.update({key: swapped(label[key], swaps) for key in ("value", "values") if key in label})


def edit_multiwoz_turn(entry: Json, swaps: Swaps, drop: float, rng: random.Random) -> None:
    tokens = [token.span() for token in re.finditer(r"\S+", entry["text"])]
    spans = [span for span in entry.get("span_info", []) if 0 <= span[3] <= span[4] < len(tokens)]
    bounds = [(tokens[first][0], tokens[last][1]) for *_, first, last in spans]
    text, moved = rewrite(entry["text"], bounds, swaps, drop, rng)
    entry["text"] = text
    for span, old in zip(spans, bounds, strict=True):
        start, end = moved[old]
        span[2:] = swapped(span[2], swaps), len(text[:start].split()), len(text[:end].split()) - 1
    for pairs in entry.get("dialog_act", {}).values():
        pairs[:] = [[slot, swapped(value, swaps)] for slot, value in pairs]


def spanned_values(dialogue: Json) -> Iterator[str]:
    for entry in dialogue.get("log", []):
        yield from (span[2] for span in entry.get("span_info", []))
    for turn in dialogue.get("turns", []):
        spans = (span for frame in turn["frames"] for span in frame["slots"] if "start" in span)
        yield from (turn["utterance"][span["start"] : span["exclusive_end"]] for span in spans)


def make_copy(source: Json, pools: dict[str, list[str]], drop: float, rng: random.Random) -> Json:
    dialogue = copy.deepcopy(source)
    spanned = {value.lower() for value in spanned_values(source)}
    slots = {value.lower(): slot for slot, value in state_values(source) if value.lower() in spanned}
    swaps = {value: rng.choice(pools[slot]) for value, slot in slots.items()}
    edit, turns = (edit_multiwoz_turn, "log") if "log" in dialogue else (edit_sgd_turn, "turns")
    for index, turn in enumerate(dialogue[turns]):
        edit(turn, swaps, 0 if index % 2 else drop, rng)
    for table in state_tables(dialogue):
        table.update({slot: swapped(value, swaps) for slot, value in table.items()})
    return dialogue


def augment(source: Path, output: Path, *, copies: int = 4, drop: float = 0.1, seed: int = 0) -> None:
    """Write the copies alone, in the layout of `source`: a file for a file, a folder for a folder."""
    files = {file: load_json(file) for file in dialogue_files(source)}
    if any(isinstance(content, list) and content and "log" in content[0] for content in files.values()):
        raise UnreadableError(f"{source}: the dialogues have no ids")
    values = defaultdict(set)
    for content in files.values():
        for dialogue in content.values() if isinstance(content, dict) else content:
            for slot, value in state_values(dialogue):
                values[slot].add(value)
    pools = {slot: sorted(found) for slot, found in values.items()}
    rng = random.Random(seed)
    if source.is_dir():
        output.mkdir(parents=True)
        if schema := schema_file(source):
            shutil.copy(schema, output)
    for file, content in files.items():
        keyed = isinstance(content, dict)
        named = content if keyed else {dialogue["dialogue_id"]: dialogue for dialogue in content}
        made = {
            f"{name}~{number}": make_copy(dialogue, pools, drop, rng)
            for name, dialogue in named.items()
            for number in range(1, copies + 1)
        }
        written = made if keyed else [dialogue | {"dialogue_id": name} for name, dialogue in made.items()]
        with (output / file.name if source.is_dir() else output).open("x", encoding="utf-8") as stream:
            stream.write(json.dumps(written))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.correctness.naive", description=__doc__)
    parser.add_argument("source", type=Path, help="an SGD or MultiWOZ file or folder")
    parser.add_argument("output", type=Path, help="where to write the copies; must not exist")
    parser.add_argument("--copies", type=int, default=4, help="copies per source (default 4)")
    parser.add_argument("--drop", type=float, default=0.1, help="share of user words deleted (default 0.1)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    try:
        augment(options.source, options.output, copies=options.copies, drop=options.drop, seed=options.seed)
    except (OSError, UnreadableError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
