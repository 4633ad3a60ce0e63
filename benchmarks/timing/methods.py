"""Each method alone, from files to files, beside the floor."""

from contextlib import nullcontext
from functools import partial
from importlib import import_module

from msgspec.structs import replace

from benchmarks.common.markdown import Row
from benchmarks.common.samples import part_of
from benchmarks.common.settings import settings_of
from benchmarks.timing import augmenting
from benchmarks.timing.bench import SGD, WAYS, Bench, Table
from benchmarks.timing.endpoint import echoing
from reparley import Corpus
from reparley.methods import REGISTRY, find_method

COLUMNS = ("Method", "Dialogues", *WAYS, "Copies made", "Turns written/s", "Time ÷ floor")
_SIZES = {
    "back-translate": (1, 4),
    "paraphrase": (1, 10),
    "llm": (1, 8),
    "contextual-substitute": (5, 50),
    "contextual-insert": (5, 50),
}
"""Dialogues in the small input and in a quick run's large one. A full run's is ten times that."""


def measure(name: str, bench: Bench) -> list[Row]:
    model = bool(find_method(name).extra)
    few, many = _SIZES.get(name, (2, 20) if model else (20, 200))
    small, warm, large = bench.samples(SGD, few, 5, bench.pick(many, 10 * many))
    with echoing() if name == "llm" else nullcontext("") as endpoint:
        settings = settings_of(name, endpoint=endpoint, chat_model="echo")
        options = augmenting.alone(bench, name, settings | ({"budget": 10**6} if endpoint else {}))
        ways = augmenting.ways(bench, small, large, warming(warm.corpus, name), options, model=model)
    seconds, made = ways.large_api
    share = (made.dialogues - large.size) / (augmenting.COPIES * large.size)
    rates = made.turns / seconds, seconds / augmenting.floor(bench, large, made)
    return [[f"`{name}`", f"{small.size:,} / {large.size:,}", *ways.cells, f"{share:.0%}", *rates]]


def warming(corpus: Corpus, method: str) -> Corpus:
    """Enough to make a method load all that it needs. A model's libraries are imported once, for all calls."""
    if not find_method(method).extra:
        return corpus
    import_module("reparley.backends.runtime")
    first = next(iter(corpus))
    return part_of(corpus, [replace(first, turns=first.turns[:2])])


def _table(name: str, models: bool) -> Table:
    methods = [method for method in REGISTRY if bool(find_method(method).extra) == models]
    return Table(name, COLUMNS, {method: partial(measure, method) for method in methods})


RULES, MODELS = _table("methods", False), _table("neural", True)
