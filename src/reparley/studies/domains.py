"""The domains of a dialogue, and what is left of it when the labels of some are taken away."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import DONTCARE, Dialogue, State, Turn

if TYPE_CHECKING:
    from reparley.training.model import Model


def stated_domains(dialogue: Dialogue) -> set[str]:
    """Those in which the user wants something."""
    return {state.domain for turn in dialogue.turns for state in turn.states if state.values} - {""}


def domains_of(dialogue: Dialogue) -> set[str]:
    return {*dialogue.domains, *stated_domains(dialogue)} - {""}


def goal_domains(dialogue: Dialogue) -> set[str]:
    """Those that the user was told to talk about, in a corpus that says so."""
    return {target.domain for target in (dialogue.goal.targets if dialogue.goal else ())} or domains_of(dialogue)


def without_domain(corpus: Corpus, domain: str) -> Corpus:
    """No label of a domain, and no dialogue about it alone. In dialogues about others too, its text stays."""

    def strip(dialogue: Dialogue) -> Dialogue:
        turns = tuple(_keeping(turn, domain.__ne__) for turn in dialogue.turns)
        return replace(dialogue, turns=turns, domains=tuple(filter(domain.__ne__, dialogue.domains)), goal=None)

    def is_alone(dialogue: Dialogue) -> bool:
        return (stated_domains(dialogue) or domains_of(dialogue)) == {domain} or domains_of(dialogue) == {domain}

    return corpus.where(lambda dialogue: not is_alone(dialogue)).through(lambda some: map(strip, some))


def labelled_for(corpus: Corpus, domain: str) -> Corpus:
    """The user's turns with one domain's labels only. The system's acts are a tracker's input, and stay."""
    return corpus.through(lambda dialogues: _only(dialogues, domain))


def naming_slots(corpus: Corpus, domain: str) -> Dialogue:
    """A dialogue that tells a model the names of a domain's slots, and no text or value of the corpus."""
    states = (state for dialogue in corpus for turn in dialogue.turns for state in turn.states)
    slots = sorted({slot for state in states if state.domain == domain for slot in state.values})
    return Dialogue("", (Turn("user", "", states=(State(domain, dict.fromkeys(slots, (DONTCARE,))),)),))


def focused(kind: "type[Model[Any, Any, Any]]", domain: str) -> "type[Model[Any, Any, Any]]":
    """A model that learns and predicts one domain's labels, whatever others its dialogues have.

    Labels must go after augmentation and not before it: to a method, a taxi's destination would otherwise be free
    to change while the hotel that it stands for kept its name.
    """

    class Focused(kind):  # type: ignore[valid-type, misc]
        @classmethod
        def gather(cls, settings: Any, dialogues: Iterable[Dialogue], *more: Any) -> Any:
            return super().gather(settings, _only(dialogues, domain), *more)

        def examples(self, dialogues: Sequence[Dialogue]) -> Any:
            return super().examples(_only(dialogues, domain))

        def predict(self, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
            return _only(super().predict(dialogues), domain)

    return Focused


def _only(dialogues: Iterable[Dialogue], domain: str) -> list[Dialogue]:
    return [
        replace(d, turns=tuple(_keeping(t, domain.__eq__) if t.speaker == "user" else t for t in d.turns))
        for d in dialogues
    ]


def _keeping(turn: Turn, kept: Callable[[str], bool]) -> Turn:
    """Acts that belong to no domain, such as thanks, always stay."""
    return replace(
        turn,
        spans=tuple(span for span in turn.spans if kept(span.domain)),
        acts=tuple(act for act in turn.acts if kept(act.domain) or act.domain in ("", "general")),
        states=tuple(state for state in turn.states if kept(state.domain)),
        calls=tuple(call for call in turn.calls if kept(call.domain)),
    )
