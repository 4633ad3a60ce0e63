"""Times one of nlpaug's or fast-aug's augmenters: a job on standard input, and trials on standard output.

Peers get their input ready in memory and their default rates. Loading and a warm-up are not timed.
"""

import contextlib
import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

Job = dict[str, Any]
Trials = Iterator[tuple[str, Callable[[], list[str]]]]
"""Each way to run a peer, by name."""


def nlpaug_contextual(action: str, job: Job) -> Trials:
    from nlpaug.augmenter.word import ContextualWordEmbsAug

    texts = job["texts"]
    augmenter = ContextualWordEmbsAug(job["model"], action=action, batch_size=max(job["batches"]))
    augmenter.augment(texts[:2])

    def run(size: int) -> list[str]:
        # A list longer than the batch size would get its predictions mixed up.
        return [new for at in range(0, len(texts), size) for new in augmenter.augment(texts[at : at + size])]

    for size in job["batches"]:
        yield f"batch {size}", partial(run, size)


def nlpaug_words(kind: str, job: Job) -> Trials:
    from nlpaug.augmenter.char import KeyboardAug
    from nlpaug.augmenter.word import RandomWordAug, SynonymAug

    augmenter = {"delete": partial(RandomWordAug, action="delete"), "keyboard": KeyboardAug, "synonym": SynonymAug}[
        kind
    ]()
    augmenter.augment(job["texts"][:2])
    stopwords = [{word for value in values for word in augmenter.tokenizer(value)} for values in job["values"]]

    def run() -> list[str]:
        outputs = []
        for text, augmenter.stopwords in zip(job["texts"], stopwords, strict=True):
            outputs += augmenter.augment(text) or [text]
        return outputs

    for _ in range(job["repeats"]):
        yield "value words as stopwords", run


def fast_aug(kind: str, job: Job) -> Trials:
    from fast_aug.text import CharsRandomSwapAugmenter, WordsRandomDeleteAugmenter

    augmenter = WordsRandomDeleteAugmenter(0.3) if kind == "delete" else CharsRandomSwapAugmenter(0.3, 0.3)
    for _ in range(job["repeats"]):
        yield "rate 0.3", partial(augmenter.augment_batch, job["texts"])


PEERS: dict[str, Callable[[Job], Trials]] = {
    "nlpaug substitute": partial(nlpaug_contextual, "substitute"),
    "nlpaug insert": partial(nlpaug_contextual, "insert"),
    "nlpaug delete": partial(nlpaug_words, "delete"),
    "nlpaug keyboard": partial(nlpaug_words, "keyboard"),
    "nlpaug synonym": partial(nlpaug_words, "synonym"),
    "fast-aug delete": partial(fast_aug, "delete"),
    "fast-aug swap letters": partial(fast_aug, "swap"),
}


def main() -> None:
    job, trials = json.load(sys.stdin), []
    with contextlib.redirect_stdout(sys.stderr):
        for setting, run in PEERS[job["peer"]](job):
            random.seed(0)
            started = time.process_time()
            outputs = run()
            trials.append({"setting": setting, "seconds": time.process_time() - started, "outputs": outputs})
    json.dump(trials, sys.stdout)


if __name__ == "__main__":
    main()
