"""A method for reparley, from a package of its own."""

import re
from random import Random

from reparley import Edit, Wording, WordMethod


class Texting(WordMethod, frozen=True, kw_only=True):
    """Leave out vowels, as in a text message: "pls" for "please"."""

    name = "texting"
    noise = True
    rate: float = 0.5

    def edit(self, wording: Wording, rng: Random) -> list[Edit]:
        return [
            Edit(word.start, word.end, re.sub(r"\B[aeiou]", "", word.text))
            for word in wording.free
            if len(word.text) > 3 and rng.random() < self.rate
        ]
