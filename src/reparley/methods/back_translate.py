"""Back-translation: each sentence goes into another language and comes back in other words."""

from collections.abc import Callable
from itertools import chain
from typing import Annotated

from msgspec import Meta, Struct

from reparley.errors import ReparleyError
from reparley.methods.rewriting.seq2seq import Model, Reword, Seq2SeqMethod

_LANGUAGES = dict(
    pair.split("=")
    for pair in """
        ar=Arabic cs=Czech da=Danish de=German el=Greek en=English es=Spanish fi=Finnish fr=French he=Hebrew
        hi=Hindi hu=Hungarian id=Indonesian it=Italian ja=Japanese ko=Korean nl=Dutch pl=Polish pt=Portuguese
        ro=Romanian ru=Russian sv=Swedish tr=Turkish uk=Ukrainian vi=Vietnamese zh=Chinese
    """.split()
)
"""For models that are told what to do in words. Any other pivot is given by its English name."""

_Translate = Callable[[list[str], int], list[list[str]]]


class Pivot(Struct, frozen=True, forbid_unknown_fields=True):
    """A pair of translation models whose names follow no pattern."""

    there: Model
    back: Model


class BackTranslate(Seq2SeqMethod, frozen=True, kw_only=True):
    """Translate each sentence into other languages and back."""

    name = "back-translate"

    model: Model = "Helsinki-NLP/opus-mt-{source}-{target}"
    """A hub id or folder with the languages left open, or one instruction-tuned T5 for all directions."""
    pivots: Annotated[tuple[Model | Pivot, ...], Meta(min_length=1)] = ("de", "fr")
    """Languages, as the models' names spell them. Each adds its rewrites to those that a copy draws from."""

    def rewording(self) -> Reword:
        trips = list(map(self._round_trip, dict.fromkeys(self.pivots)))

        def reword(texts: list[str]) -> list[list[str]]:
            found: list[list[str]] = [[] for _ in texts]
            for there, back in trips:
                abroad = there(texts, 1)  # the variety comes from the way back
                distinct = list(dict.fromkeys(chain.from_iterable(abroad)))
                returned = dict(zip(distinct, back(distinct, self.beams), strict=True))
                for rewrites, translations in zip(found, abroad, strict=True):
                    rewrites += chain.from_iterable(map(returned.__getitem__, translations))
            return found

        return reword

    def _round_trip(self, pivot: str | Pivot) -> tuple[_Translate, _Translate]:
        if isinstance(pivot, Pivot):
            return self.load(pivot.there).generate, self.load(pivot.back).generate
        return self._direction("en", pivot), self._direction(pivot, "en")

    def _direction(self, source: str, target: str) -> _Translate:
        name = self.model.replace("{source}", source).replace("{target}", target)
        model = self.load(name)
        if name != self.model:
            return model.generate
        if not model.instructed:
            raise ReparleyError(
                f"back-translate: model {name!r} translates one way only. Leave its languages open, as in "
                "'facebook/wmt19-{source}-{target}', or name both models: `pivots: [{there: A, back: B}]`"
            )
        prompt = f"Translate {_LANGUAGES.get(source, source)} to {_LANGUAGES.get(target, target)}: "
        return lambda texts, beams: model.generate([prompt + text for text in texts], beams)
