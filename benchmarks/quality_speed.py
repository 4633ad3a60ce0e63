"""Times a quick quality model beside a Transformers pipeline that runs the same encoder in fp32.

    OMP_NUM_THREADS=1 python benchmarks/quality_speed.py MODEL DIALOGUES [--count 48]

Each side rates the same dialogues with the same head, in CPU time, once it is loaded. No text has been seen before.
"""

import argparse
from functools import partial
from pathlib import Path
from random import Random
from time import process_time

import numpy as np
from transformers import pipeline

import reparley


def piped(peer, batch: int, tidy: bool, texts: list[str]) -> list[np.ndarray]:
    """With `tidy` the peer is helped by hand: each text is given once, and the shortest first."""
    given = sorted(set(texts), key=lambda text: len(peer.tokenizer.tokenize(text))) if tidy else texts
    states = peer(given, batch_size=batch, return_tensors=True)
    sizes = map(len, peer.tokenizer(given)["input_ids"])
    means = {text: own[0, :size].mean(0).numpy() for text, own, size in zip(given, states, sizes, strict=True)}
    return [means[text] for text in texts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("dialogues", type=Path)
    parser.add_argument("--count", type=int, default=48)
    given = parser.parse_args()
    dialogues = Random(0).sample(list(reparley.read(given.dialogues)), given.count)
    trained = reparley.load(given.model)
    peer = pipeline("feature-extraction", str(given.model / "base"), dtype="float32", device="cpu")
    encoders = {
        "reparley": trained.network.sentences.vectors,
        "pipeline": partial(piped, peer, 1, False),
        "pipeline, batches of 8": partial(piped, peer, 8, False),
        "pipeline, batches of 32": partial(piped, peer, 32, False),
        "pipeline, batches of 32, sorted and without repeats": partial(piped, peer, 32, True),
    }
    print("| | Dialogues per CPU-second | Ours is faster by | Largest gap in a rating |\n|---|---:|---:|---:|")
    ours = None
    for name, encoder in encoders.items():
        trained.network.sentences.vectors = encoder
        encoder(["Warming up."])
        began = process_time()
        ratings = {one.id: one.rating for one in reparley.rank(trained, dialogues).dialogues}
        seconds = process_time() - began
        ours = ours or (seconds, ratings)
        apart = max(abs(rating - ours[1][id]) for id, rating in ratings.items())
        print(f"| {name} | {given.count / seconds:.1f} | {seconds / ours[0]:.1f}× | {apart:.3f} |", flush=True)


if __name__ == "__main__":
    main()
