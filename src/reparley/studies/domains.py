"""The domains of a dialogue, and what is left of it when the labels of some are taken away."""

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import DONTCARE, Dialogue, State, Turn


def stated_domains(dialogue: Dialogue) -> set[str]:
    """Those in which the user wants something."""
    return {state.domain for turn in dialogue.turns for state in turn.states if state.values} - {""}


def domains_of(dialogue: Dialogue) -> set[str]:
    return {*dialogue.domains, *stated_domains(dialogue)} - {""}


def without_domain(corpus: Corpus, domain: str) -> Corpus:
    """No label of a domain, and no dialogue about it alone. In dialogues about others too, its text stays."""

    def strip(dialogue: Dialogue) -> Dialogue:
        turns = tuple(_without(turn, domain) for turn in dialogue.turns)
        return replace(dialogue, turns=turns, domains=tuple(filter(domain.__ne__, dialogue.domains)), goal=None)

    def is_alone(dialogue: Dialogue) -> bool:
        return (stated_domains(dialogue) or domains_of(dialogue)) == {domain} or domains_of(dialogue) == {domain}

    return corpus.where(lambda dialogue: not is_alone(dialogue)).through(lambda some: map(strip, some))


def naming_slots(corpus: Corpus, domain: str) -> Dialogue:
    """A dialogue that tells a model the names of a domain's slots, and no text or value of the corpus."""
    states = (state for dialogue in corpus for turn in dialogue.turns for state in turn.states)
    slots = sorted({slot for state in states if state.domain == domain for slot in state.values})
    return Dialogue("", (Turn("user", "", states=(State(domain, dict.fromkeys(slots, (DONTCARE,))),)),))


def _without(turn: Turn, domain: str) -> Turn:
    return replace(
        turn,
        spans=tuple(span for span in turn.spans if span.domain != domain),
        acts=tuple(act for act in turn.acts if act.domain != domain),
        states=tuple(state for state in turn.states if state.domain != domain),
        calls=tuple(call for call in turn.calls if call.domain != domain),
    )
