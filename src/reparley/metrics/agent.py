"""An agent's measures: Inform, Success and BLEU on a corpus's turns, and what came of simulated dialogues."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from reparley.backends.extras import require
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Goal
from reparley.dialogue.placeholders import delexicalise
from reparley.dialogue.states import Belief, beliefs
from reparley.errors import InputError
from reparley.formats.multiwoz import predictions
from reparley.formats.multiwoz.canonical import canonical_response
from reparley.formats.wire import SUBMITTED, note
from reparley.metrics.overlap import bleu, ngrams
from reparley.metrics.success import Step, WholeState, active_domains, gamed, informed, judge, succeeded, unchecked
from reparley.metrics.tables import Tables
from reparley.metrics.tally import Mistake, Tally, groups, ratio

MEANS = "means"
"""In a prediction's `extra`: further measures by name, each as a sum and the number of its terms."""
HEADLINES = ("lenient_success", "strict_success", "lenient_inform", "success", "inform", "session_score")
_BY_DOMAIN = ("inform", "success")

Means = dict[str, tuple[float, float]]


class AgentScorer:
    """Without goals or a database there is only BLEU.

    Args:
        booked: The evaluation's booking flags. Left out, they follow from the gold dialogues' bookings.
    """

    def __init__(
        self, gold: Corpus, domains: Collection[str] = (), *, metric: str = "success", booked: Path | None = None
    ) -> None:
        require("score", "scoring responses")
        self._tables, self._domains, self._file = Tables(gold.database), domains, booked
        self._flags = None if booked is None else predictions.read_booked(booked)
        self.metric = metric if metric != "success" or (gold.database and any(map(has_goal, gold))) else "bleu"

    def tally(self, gold: Dialogue, predicted: Dialogue) -> Tally:
        steps, references = self._steps(gold, predicted), _responses(gold)
        tally = Tally({("dialogues",): 1, ("unanswered",): len(references) - len(steps)})
        for reference, step in zip(references, steps, strict=False):
            counts = ngrams(canonical_response(reference), canonical_response(step.response))
            tally.update({("bleu", name): count for name, count in counts.items()})
        means = dict(note(predicted.extra, MEANS, {}))
        if gold.goal and has_goal(gold) and self._tables.rows:
            outcomes = judge(gold.goal, steps, self._tables)
            constant = judge(gold.goal, gamed(steps), self._tables)
            for prefix, some in (("", outcomes), ("constant_", constant)):
                means |= {f"{prefix}inform": (informed(some), 1), f"{prefix}success": (succeeded(some), 1)}
            for domain, outcome in outcomes.items():
                if domain in self._domains or not self._domains:
                    tally["domains", domain, "dialogues"] += 1
                    tally["domains", domain, "inform"] += outcome.matched
                    tally["domains", domain, "success"] += informed(outcomes) and not outcome.missing
                    if self.metric not in _BY_DOMAIN:  # the whole dialogue's
                        tally["domains", domain, self.metric] += means.get(self.metric, (0, 0))[0]
        tally.update(tally_of(means))
        return tally

    def scores(self, total: Tally) -> dict[str, Any]:
        means, quality = means_of(total), bleu(lambda name: total["bleu", name])
        scores: dict[str, Any] = {name: means.pop(name) for name in _BY_DOMAIN if name in means}
        scores |= {"bleu": quality, "combined": sum(scores.values()) / 2 + quality} if scores else {"bleu": quality}
        compared = [self.metric] if self.metric.endswith(_BY_DOMAIN) else []
        by_domain = {
            domain: {name: ratio(total["domains", domain, name], count) for name in (*_BY_DOMAIN, *compared)}
            | {"dialogues": count}
            for domain in groups(total, "domains")
            for count in [total["domains", domain, "dialogues"]]
        }
        return (
            scores
            | means
            | ({} if self.metric in scores | means else {self.metric: 0.0})
            | {"dialogues": total["dialogues",], "unanswered": total["unanswered",], "domains": by_domain}
            | {"booked": "file" if self._file else "corpus", "references": "corpus"}
            | unchecked(by_domain, self._tables.rows)
        )

    def headline(self, tally: Tally) -> tuple[float, float]:
        return tally["sum", self.metric], tally["terms", self.metric]

    def mistakes(self, gold: Dialogue, predicted: Dialogue) -> Iterator[Mistake]:
        """Those made on the corpus's own turns."""
        if not (gold.goal and self._tables.rows and (steps := self._steps(gold, predicted))):
            return
        wanted = {target.domain: _shown(target.values) for target in gold.goal.targets}
        for domain, outcome in judge(gold.goal, steps, self._tables).items():
            said = " ".join(step.response for step in steps if domain in step.active)
            if not outcome.matched:
                held = _shown(steps[-1].state.get(domain, {}))
                yield Mistake(
                    gold.id, 0, f"{domain} offer", "wrong value" if held else "missed", wanted[domain], held, said
                )
            for name in sorted(outcome.missing):
                yield Mistake(gold.id, 0, f"{domain} {name.lower()}", "missed", name, "", said)

    def _steps(self, gold: Dialogue, predicted: Dialogue) -> list[Step]:
        if self._flags is None:
            return steps_of(gold, predicted, list(_booked(gold)))
        flags, turns = self._flags.get(predictions.key(gold.id), ()), len(_responses(gold))
        if len(flags) != turns:
            problem = f"it has flags for {len(flags)} turns of the system's, and the gold dialogue has {turns}"
            raise InputError(self._file or "", problem, f"dialogue {gold.id}")
        return steps_of(gold, predicted, flags)


def has_goal(dialogue: Dialogue) -> bool:
    return bool(dialogue.goal and dialogue.goal.targets)


def goals_of(dialogues: Iterable[Dialogue]) -> list[Goal]:
    return [dialogue.goal for dialogue in dialogues if dialogue.goal and dialogue.goal.targets]


def tally_of(means: Means) -> Tally:
    tally = Tally()
    for name, (total, terms) in means.items():
        tally.update({("sum", name): total + 0, ("terms", name): terms})
    return tally


def means_of(total: Tally) -> dict[str, float]:
    return {name[1]: ratio(total["sum", name[1]], terms) for name, terms in total.items() if name[0] == "terms"}


def whole_state(belief: Belief) -> dict[str, dict[str, str]]:
    state: dict[str, dict[str, str]] = {}
    for (domain, slot), forms in belief.items():
        state.setdefault(domain, {})[slot] = forms[0]
    return state


def steps_of(gold: Dialogue, predicted: Dialogue, booked: Sequence[Collection[str]]) -> list[Step]:
    """A prediction's turns, with the true states if it has none, and estimated domains if it names none."""
    entries = list(predictions.entries(predicted))
    if len(entries) > len(booked):
        problem = f"it has {len(entries)} responses, and the gold dialogue has {len(booked)}"
        raise InputError("", problem, f"dialogue {gold.id}")
    states: Sequence[WholeState] = [entry.state or {} for entry in entries]
    if note(predicted.extra, predictions.STATELESS):
        states = list(_states(gold))
    elif not note(predicted.extra, SUBMITTED):
        states = list(_states(predicted))
    active = [entry.active_domains for entry in entries if entry.active_domains is not None]
    active = active if len(active) == len(entries) else list(active_domains(states))
    return list(map(Step, _responses(predicted), states, active, booked))


def _responses(dialogue: Dialogue) -> list[str]:
    return [delexicalise(turn).text for turn in dialogue.turns if turn.speaker == "system"]


def _states(dialogue: Dialogue) -> Iterator[WholeState]:
    after, belief = dict(beliefs(dialogue.turns)), Belief()
    for at, turn in enumerate(dialogue.turns):
        belief = after.get(at, belief)
        if turn.speaker == "system":
            yield whole_state(belief)


def _booked(dialogue: Dialogue) -> Iterator[set[str]]:
    """The domains for which the corpus has recorded a booking, or its system has given a reference, by then."""
    booked: set[str] = set()
    for turn in dialogue.turns:
        booked = booked | {state.domain for state in turn.states if state.bookings}
        if turn.speaker == "system":
            booked |= {span.domain for span in turn.spans if span.slot == "ref"}
            yield booked


def _shown(values: Mapping[str, str]) -> str:
    return ", ".join(f"{slot}={value}" for slot, value in values.items())
