"""The methods that nlpaug or fast-aug has too, on user turns in memory, with a count of what each side changed."""

import json
from functools import partial

import reparley
from benchmarks.common.markdown import Row
from benchmarks.timing.bench import SGD, Bench, Table
from benchmarks.timing.changes import Counts, UserTurn, count, user_turns
from benchmarks.timing.clock import best, call
from benchmarks.timing.methods import warming
from reparley import Corpus, Dialogue
from reparley.methods.contextual import ContextualSubstitute

COLUMNS = (
    *("Run", "Turns", "Changed", "Words", "Usable", "Turns/s"),
    *("Turns/s ÷ nlpaug's", "Usable/s ÷ nlpaug's", "Distinct/s ÷ nlpaug's turns/s"),
)
_RULES = {
    "drop": ("nlpaug delete", "fast-aug delete"),
    "typos": ("nlpaug keyboard", "fast-aug swap letters"),
    "synonyms": ("nlpaug synonym",),
}
_MODELS = {"contextual-substitute": "nlpaug substitute", "contextual-insert": "nlpaug insert"}


def rule(method: str, bench: Bench) -> list[Row]:
    warm, sample = (some.corpus for some in bench.samples(SGD, 5, bench.pick(200, 1_000)))
    peers = [theirs(bench, peer, user_turns(sample)) for peer in _RULES[method]]
    return _rows([*peers, *(ours(method, sample, warm, copies, repeats=3) for copies in (1, 4))])


def contextual(method: str, bench: Bench) -> list[Row]:
    """nlpaug is slow, so it gets a few turns. They are spread evenly over all lengths, and left in their order."""
    warm, sample = (some.corpus for some in bench.samples(SGD, 5, bench.pick(60, 200)))
    turns = user_turns(sample)
    by_length, few = sorted(range(len(turns)), key=lambda at: len(turns[at].text)), bench.pick(24, 96)
    chosen = sorted({by_length[int((at + 0.5) * len(turns) / few)] for at in range(few)})
    peer = theirs(bench, _MODELS[method], [turns[at] for at in chosen])
    return _rows([peer, *(ours(method, sample, warm, copies) for copies in (1, 4))])


def ours(method: str, corpus: Corpus, warm: Corpus, copies: int, repeats: int = 1, **options: object) -> Counts:
    """The public API, from dialogues in memory to dialogues in memory."""

    def augment(some: Corpus) -> list[Dialogue]:
        return list(reparley.augment(some, only=method, copies=copies, originals=False, workers=1, **options))

    seconds, made = best(partial(call, partial(augment, corpus), partial(augment, warming(warm, method))), repeats)
    by_source: dict[str, list[list[UserTurn]]] = {dialogue.id: [] for dialogue in corpus}
    for copy in made:
        by_source[copy.origin.source].append(user_turns([copy]))
    outputs = [
        [copy[at].text for copy in by_source[dialogue.id]]
        for dialogue in corpus
        for at in range(len(user_turns([dialogue])))
    ]
    name = f"`{method}`, {copies} {'copy' if copies == 1 else 'copies'}"
    return count(name, seconds, user_turns(corpus), outputs, copies)


def theirs(bench: Bench, peer: str, turns: list[UserTurn]) -> Counts:
    """A peer's fastest trial."""
    job = {
        "peer": peer,
        "texts": [turn.text for turn in turns],
        "values": [turn.values for turn in turns],
        "model": ContextualSubstitute().model,
        "batches": bench.pick((4, 8), (4, 8, 16, 32)),
        "repeats": 3,
    }
    trial = min(json.loads(bench.peer("words.py", input=json.dumps(job)).result), key=lambda one: one["seconds"])
    return count(f"{peer}, {trial['setting']}", trial["seconds"], turns, [[new] for new in trial["outputs"]], 1)


def _rows(runs: list[Counts]) -> list[Row]:
    """The first run sets the rates to beat."""
    turns, usable = (n / runs[0].seconds for n in (runs[0].turns, runs[0].usable))
    return [
        [
            run.name,
            run.turns,
            f"{run.changed / run.turns:.0%}",
            f"{run.words / max(run.changed, 1):.1f}",
            f"{run.usable / run.turns:.0%}",
            run.turns / run.seconds,
            run.turns / run.seconds / turns,
            run.usable / run.seconds / usable if usable else None,
            run.distinct / run.seconds / turns,
        ]
        for run in runs
    ]


RULES = Table("noise", COLUMNS, {method: partial(rule, method) for method in _RULES})
MODELS = Table("contextual", COLUMNS, {method: partial(contextual, method) for method in _MODELS})
