"""The realism test: can a classifier tell mixed dialogues from real ones?

    python -m benchmarks.realism CORPUS [--base MODEL] [--steps 100]

It reads the turns before and after the place where a copy leaves its source, or the source's own turns at that
place, so that chance is a half. It is tested on other sources and donors than it learnt from. As a control, the
classifier is also trained to find cuts to any dialogue's turns: if it cannot, the test shows nothing.
"""

from argparse import ArgumentParser
from math import sqrt
from random import Random

import reparley
from reparley.dialogue.placeholders import delexicalise
from reparley.formats.multiwoz.canonical import detokenised
from reparley.studies.shots import holding
from reparley.tasks.agent.scorers import SessionScorer, Symbols
from reparley.tasks.agent.settings import AgentSettings
from reparley.training.hardware import predicting, seeded
from reparley.training.loop import fit

TURNS = 2
"""On each side of the cut."""


def text_of(turns):
    return " ".join(
        detokenised(delexicalise(turn).text if turn.speaker == "system" else turn.text) for turn in turns
    )


def seams(corpus, seed):
    """For `mix` and for the control, pairs of texts and whether they are real."""
    sources, rng, found = {dialogue.id: dialogue for dialogue in corpus}, Random(seed), {"mix": [], "control": []}
    for copy in reparley.augment(corpus, only=["mix"], copies=1, seed=seed, originals=False):
        real, other = sources[copy.origin.source].turns, rng.choice(list(sources.values())).turns
        cuts = [at for at, pair in enumerate(zip(real, copy.turns, strict=False)) if pair[0].text != pair[1].text]
        if cuts and (cut := cuts[0]):
            before, anywhere = text_of(real[max(0, cut - TURNS) : cut]), rng.randrange(cut % 2, len(other), 2)
            for name, after in (("mix", copy.turns[cut:]), ("control", other[anywhere:])):
                found[name].append(((before, text_of(real[cut : cut + TURNS])), True))
                found[name].append(((before, text_of(after[:TURNS])), False))
    return found


def batches(examples, size, rng):
    """Each real pair comes with its false one."""
    while True:
        yield [it for at in rng.choices(range(0, len(examples), 2), k=size // 2) for it in examples[at : at + 2]]


def measure(corpus, base, steps, seed=0):
    """For `mix` and the control: the accuracy, half its 95% interval, and the number of test examples."""
    dialogues = list(corpus)
    Random(seed).shuffle(dialogues)
    edge = 2 * len(dialogues) // 3
    taught, tested = (seams(holding(corpus, some), seed) for some in (dialogues[:edge], dialogues[edge:]))
    if not (taught["mix"] and tested["mix"]):
        raise SystemExit("Too few of these dialogues can be mixed.")
    settings, results = AgentSettings(session_base=base, session_batch=16).of("session"), {}
    for name, examples in taught.items():
        with seeded(seed):
            classifier = SessionScorer(settings, Symbols())
        fit(classifier, batches(examples, settings.batch, Random(seed)), steps, seed=seed)
        with predicting(settings):
            right, size = classifier.accuracy(tested[name]), len(tested[name])
        results[name] = right, 1.96 * sqrt(right * (1 - right) / size), size
    return results


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--base", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--steps", type=int, default=100)
    given = parser.parse_args()
    for name, (right, margin, size) in measure(reparley.read(given.corpus), given.base, given.steps).items():
        print(f"{name:8} accuracy {100 * right:.1f} ± {100 * margin:.1f} on {size:,} pairs")
