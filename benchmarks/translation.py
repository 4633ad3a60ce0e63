"""Times back-translate and paraphrase, guard on, beside Transformers' fp32 `generate`, and prints a table.

    python -m benchmarks.translation SGD/dev

Both sides have the same model, pivots, beams and cores, and batch sentences by length. Transformers only
generates: it has no shield and no guard. It is slow, so it gets the first few dialogues; reparley runs on those,
and on a larger sample, where more sentences repeat.
"""

import argparse
import time
from pathlib import Path
from typing import TYPE_CHECKING

import reparley
from benchmarks.speed import confine, part_of, shuffled, table, user_turns
from reparley import Corpus, Dialogue
from reparley.dialogue.source import Source
from reparley.guard.passage import Passage
from reparley.methods.back_translate import BackTranslate
from reparley.methods.paraphrase import Paraphrase, Seq2SeqMethod
from reparley.methods.spacing import as_prose

if TYPE_CHECKING:
    from reparley.backends.seq2seq import Seq2Seq

COLUMNS = ("Method", "Run", "Turns", "Changed", "Turns/s", "÷ Transformers")


def on_transformers(method: Seq2SeqMethod, corpus: Corpus, dialogues: list[Dialogue]) -> float:
    """CPU seconds to generate for each sentence of the users'."""
    from reparley.backends import checkpoints, seq2seq

    loaded: dict[str, Seq2Seq] = {}

    class Baseline(type(method), frozen=True):  # type: ignore[misc]
        def load(self, model: str) -> "Seq2Seq":
            if model not in loaded:
                loaded[model] = seq2seq.Plain(checkpoints.locate(model))
            return loaded[model]

    reword = Baseline(model=method.model).rewording()
    sources = [Source(dialogue, corpus.schema) for dialogue in dialogues]
    turns = [Passage.whole(source, at) for source in sources for at in source.anchors]
    texts = [as_prose(one.text) for turn in turns if turn.turn.speaker == "user" for one in turn.sentences()]
    reword(["Hello."])
    started = time.process_time()
    reword(texts)
    return time.process_time() - started


def on_reparley(method: Seq2SeqMethod, corpus: Corpus, dialogues: list[Dialogue]) -> tuple[float, int]:
    """CPU seconds for one copy of each dialogue through the public API, and the user turns that it changed."""
    started = time.process_time()
    run = reparley.augment(part_of(corpus, dialogues), recipe=[method], copies=1, originals=False)
    list(run)
    return time.process_time() - started, run.summary.changed_turns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="google/flan-t5-base")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--few", type=int, default=3, help="dialogues for Transformers")
    parser.add_argument("--dialogues", type=int, default=24)
    options = parser.parse_args()
    print(f"{confine(options.threads)}. {options.model}. CPU time, loading excluded.\n")
    corpus = reparley.read(options.corpus)
    dialogues, rows = shuffled(corpus), []
    few = dialogues[: options.few]
    for method in (BackTranslate(model=options.model), Paraphrase(model=options.model)):
        base = len(user_turns(few)) / on_transformers(method, corpus, few)
        rows.append([f"`{method.name}`", "Transformers", str(len(user_turns(few))), "", f"{base:.2f}", "1"])
        on_reparley(method, corpus, dialogues[-1:])  # loads the models
        for sample in (few, dialogues[: options.dialogues]):
            (seconds, changed), turns = on_reparley(method, corpus, sample), len(user_turns(sample))
            rate = turns / seconds
            rows.append(["", "reparley", str(turns), f"{changed / turns:.0%}", f"{rate:.1f}", f"{rate / base:.1f}"])
    table(COLUMNS, rows)


if __name__ == "__main__":
    main()
