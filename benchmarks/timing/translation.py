"""`back-translate` and `paraphrase`, guard on, beside Transformers' fp32 `generate` on the same turns.

Both sides have the same model, pivots and beams, and batch sentences by length. Transformers only generates: it
has no shield and no guard.
"""

from functools import cache, partial

from benchmarks.common.markdown import Row
from benchmarks.common.settings import settings_of
from benchmarks.timing.bench import SGD, Bench, Table
from benchmarks.timing.clock import forked, timed
from benchmarks.timing.side_by_side import ours
from reparley import Corpus
from reparley.dialogue.source import Source
from reparley.guard.passage import Passage
from reparley.methods import REGISTRY, find_method
from reparley.methods.rewriting.seq2seq import Seq2SeqMethod
from reparley.methods.rewriting.spacing import as_prose


def measure(name: str, bench: Bench) -> list[Row]:
    warm, sample = (some.corpus for some in bench.samples(SGD, 1, bench.pick(2, 6)))
    method = find_method(name)(**settings_of(name))
    run = ours(name, sample, warm, 1, recipe=[method])
    plain = forked(partial(on_transformers, method, sample))
    rates = run.turns / plain, run.turns / run.seconds, plain / run.seconds
    return [[f"`{name}`", run.turns, f"{run.changed / run.turns:.0%}", *rates]]


def on_transformers(method: Seq2SeqMethod, corpus: Corpus) -> float:
    """Seconds to generate for each sentence of the users'."""
    from reparley.backends import checkpoints, seq2seq

    plain = cache(lambda model: seq2seq.Plain(checkpoints.locate(model)))

    class Baseline(type(method), frozen=True):
        def load(self, model: str) -> seq2seq.Seq2Seq:
            return plain(model)

    reword = Baseline(model=method.model).rewording()
    sources = [Source(dialogue, corpus.schema) for dialogue in corpus]
    turns = [Passage.whole(source, at) for source in sources for at in source.anchors]
    texts = [as_prose(one.text) for turn in turns if turn.turn.speaker == "user" for one in turn.sentences()]
    plain(method.model).generate(["Hello."], 1)
    return timed(partial(reword, texts)).seconds


TABLE = Table(
    "translation",
    ("Method", "Turns", "Changed", "Transformers, turns/s", "reparley, turns/s", "Ratio"),
    {name: partial(measure, name) for name in REGISTRY if issubclass(find_method(name), Seq2SeqMethod)},
)
