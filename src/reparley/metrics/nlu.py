"""Intent accuracy, and slot F1 over whole spans as seqeval counts it, on the user's turns."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from reparley.dialogue.model import Dialogue, Span, Turn
from reparley.errors import ReparleyError, unknown
from reparley.formats.utterances.examples import labelled
from reparley.formats.utterances.marks import DETAILS
from reparley.formats.wire import note
from reparley.metrics.tally import Mistake, Tally, f_scores, groups, in_context, mistake_kind, ratio

_JOINER = re.compile(r"(?<=\w)[+#](?=\w)")
"""What Rasa and ATIS write between the parts of a multi-intent."""


class Value(NamedTuple):
    """A span. Its offsets leave out white space, which a format that tokenises may add or take away."""

    start: int
    end: int
    slot: str


class Meaning(NamedTuple):
    """The labels of one utterance, as they are compared."""

    intent: str
    values: dict[Value, str]
    """With the words that each covers."""


def intent_of(turn: Turn) -> str:
    """A turn's own intent, or else the names of its acts. The parts of a multi-intent may come in any order."""
    return "+".join(sorted(_JOINER.split(labelled(turn).intent)))


def qualifiers(span: Span) -> dict[str, str]:
    """The role and group of one of Rasa's entities, where it has them."""
    details = note(span.extra, DETAILS, {})
    return {key: str(details[key]) for key in ("role", "group") if details.get(key) not in (None, "")}


def slot_of(span: Span) -> str:
    """All that must be right of a span besides its place: `hotel-area`, or `city.departure` with a role."""
    return ".".join([f"{span.domain}-{span.slot}" if span.domain else span.slot, *qualifiers(span).values()])


def meaning(turn: Turn) -> Meaning:
    values = {}
    for span in turn.spans:
        if (said := turn.text[span.start : span.end]).strip():
            start = len("".join(turn.text[: span.start].split()))
            values[Value(start, start + len("".join(said.split())), slot_of(span))] = said
    return Meaning(intent_of(turn), values)


class NluScorer:
    """Scores overall, for each gold intent and for each slot.

    A measure of labels that the gold corpus lacks altogether is None. The headline is slot F1 if there are slots.

    Args:
        intents: If given, only the utterances that have one of these are scored.
    """

    def __init__(self, gold: Iterable[Dialogue], intents: Collection[str] = ()) -> None:
        has_slots: dict[str, bool] = {}
        for turn in (turn for dialogue in gold for turn in dialogue.turns if turn.speaker == "user"):
            intent, values = meaning(turn)
            has_slots[intent] = has_slots.get(intent, False) or bool(values)
        self._only = {intent_of(Turn("user", "", intent=intent)) for intent in intents}
        for intent in sorted(self._only - has_slots.keys()):
            raise ReparleyError(unknown("intent", intent, [*filter(None, has_slots)]))
        self._has_intents = any(has_slots)
        self._has_slots = any(has_slots[intent] for intent in self._only or has_slots)
        self.metric = "slot_f1" if self._has_slots else "intent_accuracy"

    def tally(self, gold: Dialogue, predicted: Dialogue) -> Tally:
        tally = Tally()
        for _, true, found in self._pairs(gold, predicted):
            values = {"gold": true.values, "predicted": found.values, "right": true.values.keys() & found.values}
            counts = {name: len(some) for name, some in values.items()} | {
                "utterances": 1,
                "intents": int(bool(true.intent)),
                "right_intents": int(bool(true.intent) and true.intent == found.intent),
                "right_utterances": int(true.intent == found.intent and true.values.keys() == found.values.keys()),
            }
            for where in [(), ("domains", true.intent)] if true.intent else [()]:
                tally.update({(*where, name): count for name, count in counts.items()})
            tally.update(("slots", value.slot, name) for name, some in values.items() for value in some)
        return tally

    def scores(self, total: Tally) -> dict[str, Any]:
        def of_values(*where: str) -> dict[str, float]:
            if (
                not total[*where, "gold"] + total[*where, "predicted"]
            ):  # nothing was to be found, and nothing was invented
                return {"f1": 1.0, "precision": 1.0, "recall": 1.0}
            return f_scores(total, *where)

        def means(*where: str) -> dict[str, float | None]:
            intents = ratio(total[*where, "right_intents"], total[*where, "intents"])
            return {
                "intent_accuracy": intents if self._has_intents else None,
                **{f"slot_{name}": score if self._has_slots else None for name, score in of_values(*where).items()},
                "utterance_accuracy": ratio(total[*where, "right_utterances"], total[*where, "utterances"]),
                "utterances": total[*where, "utterances"],
            }

        return means() | {
            "domains": {intent: means("domains", intent) for intent in groups(total, "domains")},
            "slots": {
                slot: of_values("slots", slot) | {"gold": total["slots", slot, "gold"]}
                for slot in groups(total, "slots")
            },
        }

    def headline(self, tally: Tally) -> tuple[float, float]:
        if self._has_slots:
            return 2 * tally["right",], tally["gold",] + tally["predicted",]
        return tally["right_intents",], tally["intents",]

    def mistakes(self, gold: Dialogue, predicted: Dialogue) -> Iterator[Mistake]:
        """A span whose edges are off is a wrong value. One in the wrong slot is both missed and invented."""
        for at, true, found in self._pairs(gold, predicted):
            wrong = [("intent", true.intent, found.intent)] if true.intent != found.intent else []
            spare = {value: said for value, said in found.values.items() if value not in true.values}
            for value in sorted(true.values.keys() - found.values):
                near = (v for v in spare if v.slot == value.slot and v.start < value.end and value.start < v.end)
                wrong.append((value.slot, true.values[value], spare.pop(next(near, value), "")))
            wrong += [(value.slot, "", said) for value, said in spare.items()]
            for label, *pair in wrong:
                yield Mistake(
                    gold.id, at, label, mistake_kind(*pair), pair[0], pair[1], *in_context(gold.turns, at)
                )

    def _pairs(self, gold: Dialogue, predicted: Dialogue) -> Iterator[tuple[int, Meaning, Meaning]]:
        """A prediction does not count where the gold has no label of its kind to compare it with."""
        asked = (at for at, turn in enumerate(gold.turns) if turn.speaker == "user")
        answers = (turn for turn in predicted.turns if turn.speaker == "user")
        for at, answer in zip(asked, answers, strict=True):
            true, found = meaning(gold.turns[at]), meaning(answer)
            if not self._only or true.intent in self._only:
                yield at, true, Meaning(true.intent and found.intent, found.values if self._has_slots else {})
