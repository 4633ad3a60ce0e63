"""Makes the labels that quote a user's words follow them. Canonical values stay as they are."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from reparley.dialogue.corpus import Schema, declared_slot
from reparley.dialogue.faults import same_value
from reparley.dialogue.model import Dialogue, State, Turn
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.heard import heard
from reparley.dialogue.words import fold

Key = tuple[str, str, str]
"""Domain, slot and a value's form in the source."""


def with_forms(source: Source, delivered: Mapping[int, Turn]) -> Dialogue:
    """The dialogue with the delivered turns, whose spans have moved but whose labels are still the source's."""
    forms, turns = _Forms(source), []
    for at, before in enumerate(source.dialogue.turns):
        after = forms.take(before, delivered.get(at, before))
        turns.append(replace(after, states=tuple(map(forms.follow, after.states))))
    return replace(source.dialogue, turns=tuple(turns))


def can_follow(schema: Schema, before: Turn, after: Turn) -> bool:
    """Whether the labels can keep up with the new words of each span."""
    for was, now in zip(before.spans, after.spans, strict=True):
        said, new = before.text[was.start : was.end], after.text[now.start : now.end]
        if was.value is None or fold(new) == fold(said):
            continue
        if heard(was.value) != heard(said):  # "2:15" for 14:15
            return False
        if not (declared_slot(schema, was.domain, was.slot) or same_value(new, said)):
            return False  # its state will keep `said`
    return True


class _Forms:
    """The ways in which each value has been said so far, by either speaker."""

    def __init__(self, source: Source) -> None:
        self._schema = source.schema
        self._by_slot: defaultdict[Key, dict[str, None]] = defaultdict(dict)
        self._anywhere: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._quoting = all(span.value is None for turn in source.dialogue.turns for span in turn.spans)
        """As in SGD, a state lists the words that were said. In MultiWOZ it has the ontology's value."""

    def take(self, before: Turn, after: Turn) -> Turn:
        """Note how a turn now says its values, and quote that in its spans and acts."""
        spans, renamed = [], {}
        for was, now in zip(before.spans, after.spans, strict=True):
            said, new = before.text[was.start : was.end], after.text[now.start : now.end]
            old = said if was.value is None else was.value
            if old != said and fold(new) == fold(said):
                new = old  # the label did not quote the text to the letter, and is as right as it was
            renamed[was.domain, was.slot, old] = new
            self._by_slot[was.domain, was.slot, old][new] = self._anywhere[old][new] = None
            spans.append(now if was.value is None else replace(now, value=new))
        if after is before:
            return before
        acts = [
            replace(a, values=tuple(renamed.get((a.domain, a.slot, v), v) for v in a.values)) for a in after.acts
        ]
        return replace(after, spans=tuple(spans), acts=tuple(acts))

    def follow(self, state: State) -> State:
        """A state with the forms in which its values have been said."""
        values = {
            slot: tuple(dict.fromkeys(new for form in forms for new in self._now(state.domain, slot, form)))
            for slot, forms in state.values.items()
        }
        return replace(state, values=values)

    def _now(self, domain: str, slot: str, form: str) -> list[str]:
        declared = declared_slot(self._schema, domain, slot)
        if declared and declared.categorical:
            return [form]
        said = self._by_slot.get((domain, slot, form)) or (self._anywhere.get(form) if declared else None) or [form]
        if self._quoting:
            return [*said]
        return [form, *(new for new in said if declared and fold(new) != fold(form))]
