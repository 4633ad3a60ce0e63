"""The `phrases` method: a user's acts performed in other words, from a bank of phrasings."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import ClassVar

from reparley.dialogue.edit import Rewrite, spell
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import is_lone
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.dialogue.words import bare_pieces, lowered
from reparley.guard.rewrite import reject_rewrite
from reparley.guard.tone import reject_tone
from reparley.methods.base import Context, Draw, Prepare, TurnMethod
from reparley.methods.phrases.bank import load_bank
from reparley.methods.phrases.chinese import ChineseSpeaker, is_simplified_chinese
from reparley.methods.phrases.lone import LoneSpeaker
from reparley.methods.phrases.moods import Requests
from reparley.methods.phrases.questions import Asker
from reparley.methods.phrases.roles import Roles
from reparley.methods.phrases.speaker import Speaker
from reparley.methods.phrases.utterance import Utterance, utterances

_TRIES = 4
"""Draws for one turn. One fails if it repeats the source, adds or loses a negation, or speaks a new value."""
_RATED_TRIES = 12
"""In a rated dialogue most draws fail too, by changing the tone."""
_STUTTER = re.compile(r"\b(\w++)\W++\1\b|[.?] ?!|\bmy \w+ and i(?: ?'m| am| was)")


class Phrases(TurnMethod, frozen=True, kw_only=True):
    """Accept, decline, ask, thank and give values in other words, from a bank of phrasings."""

    name: ClassVar[str] = "phrases"

    bank: str = ""
    """A file of phrasings to add to the built-in ones."""

    def suits(self, source: Source) -> bool:
        return super().suits(source) or (
            is_lone(source.dialogue) and is_simplified_chinese(source.dialogue.turns[0])
        )

    def start(self, context: Context) -> Prepare:
        bank, roles, requests = load_bank(self.bank), Roles(context.inventory), Requests(context.corpus)

        def speaker(source: Source, utterance: Utterance, rng: Random) -> Speaker | ChineseSpeaker:
            if not is_lone(source.dialogue):
                return (Asker if source.directory else Speaker)(utterance, bank, rng)
            if is_simplified_chinese(utterance.situation.turn):
                return ChineseSpeaker(utterance, bank, rng)
            return LoneSpeaker(utterance, bank, rng, utterance.situation.turn.intent in requests)

        def reword(source: Source, at: int, utterance: Utterance, rng: Random) -> Rewrite:
            text = utterance.text
            for _ in range(_RATED_TRIES if source.rated else _TRIES):
                if not (rewrite := speaker(source, utterance, rng).rewrite()):
                    break
                if source.rated and reject_tone(source, at, text, spell(text, rewrite)):
                    continue
                refused = reject_rewrite(text, rewrite, utterance.anchors, context.inventory.value_words)
                said = spell(text, rewrite)
                if not refused and bare_pieces(said) != scan(text).pieces and not _stutters(said, text):
                    return rewrite
            return []

        def draw(source: Source, turns: dict[int, Utterance], rng: Random) -> Revision:
            return Revision(rewrites=self.pick(source, turns, lambda at: reword(source, at, turns[at], rng), rng))

        def prepare(sources: Sequence[Source]) -> list[Draw]:
            return [partial(draw, source, utterances(source, roles)) for source in sources]

        return prepare


def _stutters(said: str, source: str) -> bool:
    """Whether new words clash with the old ones beside them: "a club then, then?", "my friend and I'm"."""
    found = _STUTTER.findall(lowered(said))
    return bool(found) and len(found) > len(_STUTTER.findall(lowered(source)))
