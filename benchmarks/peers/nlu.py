"""Makes nlpaug's copies for nlu_lift.py, in the peers' own environment: a job on standard input, copies on output.

nlpaug knows no labels. So an utterance comes cut into stretches, of which every second is a value, and each copy
goes back cut alike. All augmenters run at their default rates.
"""

import contextlib
import json
import random
import sys
from collections.abc import Callable
from functools import partial
from itertools import islice

Text = list[str]
Augmenter = Callable[[list[Text], int], list[list[Text]]]
"""Makes up to so many copies of each text."""

CONTEXTUAL_MODEL = "distilbert/distilbert-base-uncased"
CONTEXTUAL_COPIES = 8
"""Each takes a pass of the model for every word that it changes."""
_BATCH = 8


def by_stretch(kinds: tuple[str, ...], values: bool, texts: list[Text], copies: int) -> list[list[Text]]:
    """Half of a copy's stretches are changed, each by one of some word-level augmenters."""
    from nlpaug.augmenter.char import KeyboardAug
    from nlpaug.augmenter.word import RandomWordAug, SynonymAug

    makers = {"synonym": SynonymAug, "keyboard": KeyboardAug, "swap": partial(RandomWordAug, action="swap")}
    augmenters = [makers.get(kind, RandomWordAug)() for kind in kinds]

    def changed(stretch: str, is_value: bool) -> str:
        if not stretch or (is_value and not values) or random.random() < 0.5:
            return stretch
        return next(filter(None, random.choice(augmenters).augment(stretch)), stretch)

    return [[[changed(s, n % 2 == 1) for n, s in enumerate(text)] for _ in range(copies)] for text in texts]


def contextual(texts: list[Text], copies: int) -> list[list[Text]]:
    """Words are substituted in the whole utterance and keep the labels of their places. Other copies go."""
    from nlpaug.augmenter.word import ContextualWordEmbsAug

    augmenter = ContextualWordEmbsAug(CONTEXTUAL_MODEL, model_type="bert", action="substitute", batch_size=_BATCH)
    made = []
    for text in texts:
        whole, sizes = " ".join(filter(None, text)), [len(stretch.split()) for stretch in text]
        outputs = (new.split() for new in augmenter.augment([whole] * min(copies, CONTEXTUAL_COPIES, _BATCH)))
        aligned = [iter(words) for words in outputs if len(words) == sum(sizes)]
        made.append([[" ".join(islice(words, size)) for size in sizes] for words in aligned] or [text])
    return made


AUGMENTERS: dict[str, Augmenter] = {
    "synonyms outside values": partial(by_stretch, ("synonym",), False),
    "synonyms": partial(by_stretch, ("synonym",), True),
    "synonyms, typos, swaps and deletions": partial(by_stretch, ("synonym", "keyboard", "swap", "delete"), True),
    "contextual substitution": contextual,
}


def main() -> None:
    from nlpaug.util import Randomness

    job = json.load(sys.stdin)
    Randomness.seed(job["seed"])
    with contextlib.redirect_stdout(sys.stderr):
        copies = AUGMENTERS[job["augmenter"]](job["texts"], job["copies"])
    json.dump(copies, sys.stdout)


if __name__ == "__main__":
    main()
