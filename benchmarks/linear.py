"""Show that cost is linear: time each method, and `check`, on an input and on one that is ten times as long.

python -m benchmarks.linear
python -m benchmarks.linear sgd/dev --only values phrases

The inputs are strung together from a corpus's turns, the demo's unless one is named. A ratio near 10 is linear, and
one near 100 is quadratic. Methods with a model run only if they are named.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from time import process_time

from msgspec.structs import replace

import reparley
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.model import Dialogue, Turn

DONORS = 100
"""The dialogues that the long ones are made of, and that methods may draw on."""


def long_dialogue(sources: list[Dialogue], turns: int) -> Dialogue:
    """One dialogue after another."""
    said = tuple(islice(cycle(turn for source in sources for turn in source.turns), turns))
    domains = dict.fromkeys(state.domain for turn in said for state in turn.states)
    return Dialogue("long", said, tuple(domains))


def long_turn(sources: list[Dialogue], words: int) -> Dialogue:
    """A dialogue whose first turn goes on with other turns of the user's, and has their spans and acts."""
    first, *rest = sources[0].turns
    text, spans, acts = first.text, [*first.spans], [*first.acts]
    others = cycle(turn for source in sources for turn in source.turns if turn.speaker == "user")
    while text.count(" ") < words:
        turn, text = next(others), f"{text} "
        spans += (replace(span, start=span.start + len(text), end=span.end + len(text)) for span in turn.spans)
        acts += turn.acts
        text += turn.text
    return replace(sources[0], id="long", turns=(replace(first, text=text, spans=(*spans,), acts=(*acts,)), *rest))


def long_remark(sources: list[Dialogue], words: int) -> Dialogue:
    """A dialogue whose first turn goes on with one sentence that has no label."""
    first, *rest = sources[0].turns
    remark = " ".join(islice(cycle("and I would really like the trip to be a very quiet and easy".split()), words))
    return replace(sources[0], id="long", turns=(replace(first, text=f"{first.text} {remark} one."), *rest))


def long_example(sources: list[Dialogue], words: int) -> Dialogue:
    """A lone utterance with an intent, as Rasa has them."""
    turn = long_turn(sources, words).turns[0]
    return Dialogue("long", (Turn("user", turn.text, turn.spans, intent="ask"),))


SHAPES = {long_dialogue: 1000, long_turn: 5000, long_remark: 5000, long_example: 5000}
"""With the length of each, in turns or in words."""


def jobs(names: list[str]) -> Iterator[tuple[str, Callable[[reparley.Corpus], object]]]:
    for name in names:
        yield name, reparley.check if name == "check" else partial(_augment, name)


def _augment(method: str, corpus: reparley.Corpus) -> object:
    return list(reparley.augment(corpus, only=method, copies=1))


def seconds(job: Callable[[reparley.Corpus], object], corpus: reparley.Corpus) -> float:
    started = process_time()
    job(corpus)
    return process_time() - started


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.linear", description=__doc__.splitlines()[0])
    parser.add_argument("input", nargs="?")
    usual = [*(method.name for method in reparley.list_methods() if not method.extra), "check"]
    parser.add_argument("--only", nargs="+", default=usual, metavar="METHOD")
    options = parser.parse_args(arguments)
    corpus = reparley.read(options.input) if options.input else demo_corpus()
    sources = list(islice(corpus, DONORS))

    def alone(dialogue: Dialogue) -> reparley.Corpus:
        return reparley.Corpus.of([dialogue], corpus.schema, corpus.database)

    print("| Method |", " | ".join(shape.__name__.replace("_", " ") for shape in SHAPES), "|")
    print("|---|" + "--:|" * len(SHAPES))
    for name, job in jobs(options.only):
        cells = []
        for shape, size in SHAPES.items():
            job(alone(shape(sources[::-1], size // 100)))  # loads what the method needs
            short, long = (seconds(job, alone(shape(sources, length))) for length in (size // 10, size))
            cells.append(f"{long:.2f} s ({long / short:.0f}×)")
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
