"""Times knowledge selection beside a base-size cross-encoder, over the same candidates.

    python -m benchmarks.selection MODEL dstc11/val [--peer FacebookAI/roberta-base] [--sample 3]

The cross-encoder is plain Transformers in fp32, with the candidates of a question as one batch. It is timed on a
sample of the questions, both with the history that the paper gives it and with the question alone.
"""

import argparse
import os
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import reparley
from reparley.tasks.knowledge.library import Library, transcript


def ours(model, corpus):
    """CPU seconds for a question, with entity matching."""
    trained = reparley.load(model, {"stages": "select"})
    began = process_time()
    count = sum(1 for _ in trained.predict(corpus))
    return (process_time() - began) / count


def peer(name, asks, turns):
    """CPU seconds for a candidate."""
    tokenizer, network = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForSequenceClassification.from_pretrained(name),
    )
    began = process_time()
    for ask in asks:
        context = f"{ask.history[-1].text} {transcript(ask.history, turns)}"
        pairs = [(context, f"{snippet.name} {snippet.text}") for snippet in ask.candidates]
        with torch.inference_mode():
            network(**tokenizer(pairs, padding=True, truncation=True, max_length=512, return_tensors="pt"))
    return (process_time() - began) / sum(len(ask.candidates) for ask in asks)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpus")
    parser.add_argument("--peer", default="FacebookAI/roberta-base")
    parser.add_argument("--sample", type=int, default=3)
    given = parser.parse_args()
    corpus = reparley.read(given.corpus).where(lambda dialogue: dialogue.turns[-1].citations)
    asks = list(Library(corpus.knowledge).answered(corpus))
    candidates, some = sum(len(ask.candidates) for ask in asks) / len(asks), Random(0).sample(asks, given.sample)
    with TemporaryDirectory() as cache:
        os.environ["REPARLEY_CACHE"] = cache
        times = {f"reparley, {state} cache": ours(given.model, corpus) for state in ("empty", "full")}
    times["cross-encoder, question alone"] = candidates * peer(given.peer, some, 1)
    times["cross-encoder, with history"] = candidates * peer(given.peer, some, 100)
    print(f"{len(asks):,} questions, with {candidates:.0f} candidates each")
    for name, seconds in times.items():
        print(f"{name:32}{1000 * seconds:10.1f} ms of CPU for a question")


if __name__ == "__main__":
    main()
