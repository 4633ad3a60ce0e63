"""A turn pair as a template: its values, where each of them comes from, and how to say it with others."""

from collections.abc import Callable, Iterator
from random import Random

from msgspec.structs import replace

from reparley.dialogue.continuity import FLAGS
from reparley.dialogue.kinds import PROPER, Kind
from reparley.dialogue.labels import Label
from reparley.dialogue.mentions import find_mentions, words_in
from reparley.dialogue.model import State, Turn
from reparley.dialogue.revision import revise
from reparley.dialogue.states import Key, told_values
from reparley.dialogue.words import fold
from reparley.methods.borrowing.excerpt import Excerpt
from reparley.methods.recombine.pairs import Pair
from reparley.methods.values.catalogue import Catalogue
from reparley.methods.values.cues import IN_OTHER_WORDS
from reparley.methods.values.keeping import keep_what_must_stay
from reparley.methods.values.saying import say_choice
from reparley.methods.values.traces import leaves_traces
from reparley.methods.values.value import Choice, Value

Lookup = Callable[[Key], str | None]
_NAMED = PROPER | {Kind.CATEGORY}


class Template:
    """The excerpt of a pair: with no calls, and with only the changes in its state."""

    def __init__(self, pair: Pair, catalogue: Catalogue) -> None:
        self.pair, self.catalogue = pair, catalogue
        changed = {slot: forms for (_, slot), forms in pair.script.changes[pair.end - 1].items()}
        turns = [
            replace(turn, calls=(), states=(State(pair.domain, changed),) if turn is pair.user else ())
            for turn in pair.turns
        ]
        self.excerpt = Excerpt(pair.script, turns, dict(self._granted(changed)), catalogue)
        self.survey = self.excerpt.survey
        keep_what_must_stay(self.survey, ())

    def _granted(self, changed: dict[str, tuple[str, ...]]) -> Iterator[tuple[Key, str]]:
        """What was known before the pair and may show in it. Names and categories can show in other words."""
        pair, before = self.pair, self.pair.before
        labelled = {(key, value) for turn in pair.turns for _, key, _, value in told_values(turn)}
        labelled |= {((pair.domain, slot), forms[0]) for slot, forms in changed.items() if forms}
        for key in dict.fromkeys((*before.held, *before.told)):
            kind, value = self.catalogue.inventory.kind(*key), before.known(key)
            if value is None or value.lower() in FLAGS or (kind is Kind.TALLY and pair.script.exact):
                continue
            if key not in before.held and any(turn.calls for turn in pair.turns) and (key, value) in labelled:
                continue  # the new call has it too, by chance
            spoken = (key, value) in labelled or any(find_mentions(turn.text, value) for turn in pair.turns)
            if spoken or (kind in _NAMED and self._shows(value)):
                yield key, value

    def _shows(self, value: str) -> bool:
        """Whether the pair has a part of a value, another form of it, or words that go with it."""
        words, script = words_in(self.pair.turns), self.pair.script
        forms = {form for turn in script.turns for _, _, form, meant in told_values(turn) if meant == value}
        cued = any(fold(value) in values and not words.isdisjoint(cues) for values, cues in IN_OTHER_WORDS)
        return cued or any(leaves_traces(words, form) for form in {value, *forms})

    def fill(self, known: Lookup, told: Lookup, wanted: Lookup, rng: Random) -> tuple[Turn, ...] | None:
        """The turns with other values; None if one is missing or cannot be put into the same words.

        `known` has what was established before the pair, `told` what the system says in it, and `wanted` what the
        user would ask for.
        """
        choice = Choice(self.survey.values.values(), self.survey.text)
        for value in self.survey.values.values():
            in_use = value.kept or any(label.turn for label in value.labels) or any(m.at for m in value.mentions)
            if not in_use:
                continue
            options = self._options(value, known, told, wanted)
            if not options or not all(
                new and choice.bind(value, self.catalogue.proper_name(new)) for new in options
            ):
                return None
        if not any(map(choice.moved, self.survey.values.values())):
            return self.excerpt.dialogue.turns[1:]
        return revise(self.excerpt.dialogue, say_choice(self.survey, choice, rng))[0].turns[1:]

    def _options(self, value: Value, known: Lookup, told: Lookup, wanted: Lookup) -> list[str | None]:
        """What each label of a value has to become. Two slots that share it must share the new one too."""
        granted = [label for label in value.labels if label.turn == 0]
        stated = [label for label in value.labels if label.turn and self._speaker(label) == "system"]
        informed = [label for label in value.labels if label.turn and self._speaker(label) == "user"]
        examples = {(a.domain, a.slot) for t in self.pair.turns for a in t.acts if a.name == "request" and a.values}
        options = [known(label[2:4]) for label in granted]
        options += [told(label[2:4]) for label in stated if label[2:4] not in examples]
        settled = {label[2:4] for label in (*granted, *stated)} - examples
        options += [wanted(key) for key in dict.fromkeys(label[2:4] for label in informed) if key not in settled]
        return [*options, value.name] if any(label[2:4] in examples for label in stated) else options

    def _speaker(self, label: Label) -> str:
        return self.survey.turns[label.turn].speaker
