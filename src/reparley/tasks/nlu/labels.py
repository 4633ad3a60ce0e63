"""The intents and slots that a model knows, and the way from a prediction back to a dialogue's labels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from reparley.dialogue.corpus import Schema
from reparley.dialogue.model import Act, Dialogue, Span, Turn
from reparley.dialogue.states import told_values
from reparley.formats.utterances.marks import DETAILS
from reparley.formats.wire import note, noted
from reparley.metrics.nlu import intent_of, qualifiers


class Intent(Struct, frozen=True, omit_defaults=True):
    name: str
    acts: tuple[Act, ...] = ()
    """In a corpus that has acts instead of intents, those that the name is made of."""

    @staticmethod
    def of(turn: Turn) -> "Intent":
        if turn.intent or not (name := intent_of(turn)):
            return Intent(turn.intent)
        bare = {(act.name, act.domain, act.values[:1] if act.slot == "intent" else ()) for act in turn.acts}
        return Intent(name, tuple(Act(n, domain, "intent" if v else "", v) for n, domain, v in sorted(bare)))

    @property
    def key(self) -> tuple[object, ...]:
        """The same for all spellings of a multi-intent."""
        return intent_of(Turn("user", "", intent=self.name)), *self.acts

    @property
    def domains(self) -> set[str]:
        return {act.domain for act in self.acts} - {""}


class Slot(Struct, frozen=True, omit_defaults=True):
    name: str
    domain: str = ""
    qualifiers: tuple[tuple[str, str], ...] = ()
    """Its role and group."""

    @staticmethod
    def of(span: Span) -> "Slot":
        return Slot(span.slot, span.domain, tuple(qualifiers(span).items()))


class Found(NamedTuple):
    """A predicted span."""

    start: int
    end: int
    slot: Slot


class Labels(Struct, frozen=True):
    intents: tuple[Intent, ...] = ()
    slots: tuple[Slot, ...] = ()
    pairs: tuple[tuple[int, int], ...] = ()
    """The positions of each intent and slot that have been seen together."""
    synonyms: dict[str, dict[str, str]] = {}
    """Slot → a spoken form in lower case → the value that it stands for."""

    def on(self, turn: Turn, intent: Intent, found: Sequence[Found]) -> Turn:
        """A bare turn with these labels, held as the training corpus held its own."""
        spans = tuple(
            Span(
                start,
                end,
                slot.name,
                slot.domain,
                extra={DETAILS: dict(slot.qualifiers)} if slot.qualifiers else None,
            )
            for start, end, slot in found
        )
        said = [(span, turn.text[span.start : span.end]) for span in spans]
        if intent.acts:
            names = {act.name for act in intent.acts}
            telling = "select" if "select" in names and "inform" not in names else "inform"
            told = [Act(telling, span.domain, span.slot, (text,)) for span, text in said]
            others = [act for act in intent.acts if not (told and act.name == telling)]
            return replace(turn, spans=spans, acts=(*told, *others))
        meant = [(span.slot, text, self.synonyms.get(span.slot, {}).get(text.lower(), text)) for span, text in said]
        renamed = {slot for slot, text, value in meant if value != text}
        acts = tuple(Act("inform", "", slot, (text,), (value,)) for slot, text, value in meant if slot in renamed)
        return replace(turn, spans=spans, acts=acts, intent=intent.name)


def gather(dialogues: Iterable[Dialogue], schema: Schema, known: Labels) -> Labels:
    """Those already known come first."""
    intents = {intent.key: (n, intent) for n, intent in enumerate(known.intents)}
    slots, pairs = {slot: n for n, slot in enumerate(known.slots)}, {*known.pairs}
    synonyms = {slot: dict(forms) for slot, forms in known.synonyms.items()}
    for slot, declared in schema[""].slots.items() if "" in schema else ():
        for value, forms in note(declared.extra, "forms", {}).items():
            synonyms.setdefault(slot, {}).update(dict.fromkeys(map(str.lower, forms), value))
    for turn in (turn for dialogue in dialogues for turn in dialogue.turns if turn.speaker == "user"):
        spoken = [slots.setdefault(Slot.of(span), len(slots)) for span in turn.spans if span.start < span.end]
        if (intent := Intent.of(turn)).name:
            number, _ = intents.setdefault(intent.key, (len(intents), intent))
            pairs.update((number, slot) for slot in spoken)
        for _, (domain, slot), form, value in told_values(turn):
            if not domain and form != value:  # a dialogue's "the 9th" is 2019-03-09 only there
                synonyms.setdefault(slot, {})[form.lower()] = value
    return Labels(tuple(intent for _, intent in intents.values()), tuple(slots), tuple(sorted(pairs)), synonyms)


def with_turns(dialogue: Dialogue, turns: Sequence[Turn]) -> Dialogue:
    """One that was given as a dict is written back from that, so the dict must not keep its own intent."""
    if (row := note(dialogue.extra, "dict")) is not None:
        key = "label" if "label" in row and "intent" not in row else "intent"
        dialogue = noted(dialogue, dict=row | {key: turns[0].intent or None, "entities": []})
    return replace(dialogue, turns=tuple(turns))
