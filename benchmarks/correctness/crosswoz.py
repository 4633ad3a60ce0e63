"""Convert CrossWOZ (Zhu et al. 2020) and its database to the `reparley` format.

    python -m benchmarks.correctness.crosswoz crosswoz/val.json crosswoz/database -o crosswoz.jsonl

Domains keep their Chinese names, which the speakers use too. Slots get English ones, by which reparley tells what
they hold. CrossWOZ has no spans, so a value gets one where its turn has it word for word. The state is what the
user has informed since they took up their current sub-goal in that domain.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import reparley
from reparley.dialogue.model import Act, Dialogue, Goal, Row, Span, State, Target, Turn

TABLES = {"景点": "attraction", "酒店": "hotel", "餐馆": "restaurant"}
SLOTS = {
    "名称": "name",
    "地址": "address",
    "电话": "phone",
    "评分": "rating",
    "门票": "fee",
    "价格": "price",
    "人均消费": "cost",
    "游玩时间": "duration",
    "营业时间": "hours",
    "酒店类型": "type",
    "酒店设施": "facility",
    "推荐菜": "dish",
    "地铁": "station",
    "周边景点": "nearby_attraction_name",
    "周边酒店": "nearby_hotel_name",
    "周边餐馆": "nearby_restaurant_name",
    "出发地": "departure",
    "目的地": "destination",
    "出发地附近地铁站": "departure_station",
    "目的地附近地铁站": "destination_station",
    "车型": "car_code",
    "车牌": "plate_code",
    "源领域": "near",
    "none": "",
}
UNITS = {"rating": "分", "fee": "元", "price": "元", "cost": "元"}
FLAGS = {"是": "yes", "否": "no"}
NOTHING = ("", "none", "无")

Json = dict[str, Any]


def slot_name(name: str) -> str:
    """`酒店设施-健身房`, whether a hotel has a gym, is `facility-健身房`."""
    head, dash, rest = name.partition("-")
    return SLOTS.get(head, head) + dash + rest


def read_row(raw: Json, facilities: list[str]) -> Row:
    """A row whose figures are written as the speakers say them, with a yes or a no for each facility."""
    row = {slot_name(name): cell for name, cell in raw.items() if name != "领域" and cell is not None}
    if facilities:
        has = row.pop("facility", ())
        row |= {f"facility-{name}": "yes" if name in has else "no" for name in facilities}
    return {slot: f"{cell}{UNITS[slot]}" if slot in UNITS else cell for slot, cell in row.items()}


def read_act(name: str, domain: str, slot: str, value: str) -> Act:
    if name == "General":
        return Act(domain, "general")
    values = () if value in NOTHING or name == "Select" else (FLAGS.get(value, value),)
    return Act(name.lower(), domain, slot_name(slot), values)


def find_spans(text: str, acts: tuple[Act, ...]) -> tuple[Span, ...]:
    """Longer values first, so that "故宫" is not taken from "故宫博物院"."""
    spans: list[Span] = []
    told = [(value, act) for act in acts for value in act.values]
    for value, act in sorted(told, key=lambda one: -len(one[0])):
        start = text.find(value)
        while start >= 0 and any(span.start < start + len(value) and start < span.end for span in spans):
            start = text.find(value, start + 1)
        if start >= 0:
            spans.append(Span(start, start + len(value), act.slot, act.domain, value))
    return tuple(sorted(spans, key=lambda span: span.start))


def numbered(cells: list[tuple[str, str]]) -> dict[str, str]:
    """A slot holds one value, so a second dish goes in `dish2`."""
    counts: Counter[str] = Counter()
    found = {}
    for slot, value in cells:
        counts[slot] += 1
        found[slot + (str(counts[slot]) if counts[slot] > 1 else "")] = value
    return found


def read_turns(messages: list[Json]) -> Iterator[Turn]:
    held: dict[str, tuple[int, dict[str, tuple[str, ...]]]] = {}
    for message in messages:
        text, acts = message["content"], tuple(read_act(*act) for act in message["dialog_act"])
        states = []
        for domain in dict.fromkeys(
            act.domain for act in acts if act.domain != "general" and message["role"] == "usr"
        ):
            task = max((n for n, its, *_, said in message["user_state"] if its == domain and said), default=0)
            own = [act for act in acts if act.domain == domain]
            informed = numbered([(act.slot, act.values[0]) for act in own if act.name == "inform" and act.values])
            values = held[domain][1] if domain in held and held[domain][0] == task else {}
            held[domain] = task, values | {slot: (value,) for slot, value in informed.items()}
            requested = tuple(act.slot for act in own if act.name == "request")
            states.append(State(domain, held[domain][1], requested=requested))
        yield Turn(
            "user" if message["role"] == "usr" else "system", text, find_spans(text, acts), acts, tuple(states)
        )


def read_goal(raw: Json) -> Goal:
    """One target for each domain. Values such as "near sub-goal 1" are in the description alone."""
    wanted: dict[str, list[tuple[str, str]]] = {}
    requested: dict[str, dict[str, None]] = {}
    for _, domain, slot, value, _ in raw["goal"]:
        values = [one for one in (value if isinstance(value, list) else [value]) if one and "id=" not in one]
        wanted.setdefault(domain, []).extend((slot_name(slot), FLAGS.get(one, one)) for one in values)
        if not value:
            requested.setdefault(domain, {})[slot_name(slot)] = None
    targets = (Target(d, numbered(cells), requested=tuple(requested.get(d, ()))) for d, cells in wanted.items())
    return Goal(tuple(targets), tuple(raw["task description"]))


def read_crosswoz(dialogues: Path, database: Path) -> reparley.Corpus:
    """The corpus in a file such as `val.json`, with the attractions, hotels and restaurants of a folder."""
    tables = {}
    for domain, name in TABLES.items():
        rows = [row for _, row in json.loads((database / f"{name}_db.json").read_bytes())]
        facilities = sorted({facility for row in rows for facility in row.get("酒店设施") or ()})
        tables[domain] = [read_row(row, facilities) for row in rows]
    read = []
    for name, raw in json.loads(dialogues.read_bytes()).items():
        turns = tuple(read_turns(raw["messages"]))
        domains = dict.fromkeys(state.domain for turn in turns for state in turn.states)
        read.append(Dialogue(name, turns, tuple(domains), read_goal(raw)))
    return reparley.Corpus.of(read, database=tables)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.correctness.crosswoz", description=__doc__.splitlines()[0]
    )
    parser.add_argument("dialogues", type=Path, help="a CrossWOZ file, such as val.json")
    parser.add_argument("database", type=Path, help="the folder that has hotel_db.json and the others")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the .jsonl file to write")
    options = parser.parse_args(arguments)
    try:
        written = reparley.write(read_crosswoz(options.dialogues, options.database), options.output, "reparley")
    except (OSError, ValueError, reparley.ReparleyError) as error:
        print(error, file=sys.stderr)
        return 2
    print(f"{written.dialogues} dialogues in {written.path}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
