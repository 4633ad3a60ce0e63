"""Predicted distributions against the raters', as DialEval scores them, and beside constant baselines."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, ClassVar, NamedTuple

from reparley.dialogue.model import Dialogue, conversation
from reparley.errors import InputError, ReparleyError, unknown
from reparley.metrics import constants
from reparley.metrics.distances import Distance, Shares, shares
from reparley.metrics.scales import ACTION, Question, Scale, Votes, check, is_published, scales_of
from reparley.metrics.tally import Mistake, Tally, groups, in_context, ratio

OVERALL = ""
"""In place of a criterion: each dialogue's mean over its criteria."""
_ALL = ("all", "")


class Pair(NamedTuple):
    """A true rating and its prediction."""

    votes: Votes
    weight: float
    """Those of one dialogue and criterion add up to 1."""
    true: tuple[float, ...]
    predicted: Shares


class RatingScorer:
    """Means over dialogues: overall, by criterion and by domain. No prediction at all counts as the uniform one.

    Args:
        domains: If given, only the dialogues that have one of these are scored.
        alpha: The weight of the user's turns against the system's, in a dialogue where both are rated.
    """

    metric: str
    distances: ClassVar[Mapping[str, Distance]]
    votes: ClassVar[Callable[[Dialogue], Iterable[Votes]]]

    def __init__(self, gold: Iterable[Dialogue], domains: Collection[str] = (), *, alpha: float = 0.5) -> None:
        self._gold, self._only, self._speakers = gold, set(domains), {"": 1, "user": alpha, "system": 1 - alpha}
        known = {domain for dialogue in gold for domain in dialogue.domains} if domains else set()
        for domain in sorted(self._only - known):
            raise ReparleyError(unknown("domain", domain, known))
        self.scales = self._scales(gold)
        self.criteria = sorted(dict.fromkeys(question.criterion for question in self.scales), key=ACTION.__eq__)
        self._main = set(self.criteria) - {ACTION} or {ACTION}
        self._baselines: dict[str, dict[Question, dict[str, Shares]]] = {}
        self._fitted_on = ""

    def fit_baselines(self, train: Iterable[Dialogue] | None) -> None:
        """Score constants too. Without `train` they are fitted on the gold, which flatters them."""
        self._fitted_on, taught = ("gold", self._gold) if train is None else ("train", train)
        scales = self.scales if train is None else self._scales(chain(self._gold, train))
        self.scales = {question: scales[question] for question in self.scales}
        samples = defaultdict[Question, dict[tuple[float, ...], float]](lambda: defaultdict(float))
        for dialogue in taught:
            for votes, weight in self._weighted(dialogue):
                samples[votes.question][scales[votes.question].shares(votes.counts)] += weight
        self._baselines = {"uniform": {}, "mean": {}, "best_constant": {}}
        for question, scale in self.scales.items():
            if question not in samples and question.criterion in self._main:
                raise ReparleyError(
                    f"the training dialogues have no {question.criterion} ratings, and the gold has"
                )
            even = constants.uniform(len(scale.labels))
            sample = samples.get(question) or {tuple(even): 1.0}
            for name, fixed in ("uniform", even), ("mean", constants.mean(sample)):
                self._baselines[name][question] = dict.fromkeys(self.distances, fixed)
            best = {name: constants.best(sample, distance) for name, distance in self.distances.items()}
            self._baselines["best_constant"][question] = best

    def tally(self, gold: Dialogue, predicted: Dialogue) -> Tally:
        pairs, tally = list(self.pairs(gold, predicted)), Tally()
        rows = dict.fromkeys(
            [_ALL, *(("domains", domain) for domain in gold.domains)], self._sums(pairs, lambda p, _: p.predicted)
        )
        for name in self._baselines:
            rows["baselines", name] = self._sums(pairs, self._constant(name))
        for where, sums in rows.items():
            tally.update({(*where, *key): value for key, value in sums.items()})
        return tally

    def scores(self, total: Tally) -> dict[str, Any]:
        found = self.measures(total, _ALL)
        found["criteria"] = {criterion: self.measures(total, _ALL, criterion) for criterion in self.criteria}
        found["domains"] = {name: self.measures(total, ("domains", name)) for name in groups(total, "domains")}
        if self._baselines:
            found["baselines"] = {
                name: self.measures(total, ("baselines", name))
                | {"criteria": {some: self.measures(total, ("baselines", name), some) for some in self.criteria}}
                for name in self._baselines
            }
            found["baselines_fitted_on"] = self._fitted_on
        return found

    def measures(self, total: Tally, where: tuple[str, str], criterion: str = OVERALL) -> dict[str, Any]:
        count = total[*where, criterion, "dialogues"]
        return {name: ratio(total[*where, criterion, name], count) for name in self.distances} | {
            "dialogues": count
        }

    def headline(self, tally: Tally) -> tuple[float, float]:
        return tally[*_ALL, OVERALL, self.metric], tally[*_ALL, OVERALL, "dialogues"]

    def mistakes(self, gold: Dialogue, predicted: Dialogue) -> Iterator[Mistake]:
        """That of a whole dialogue is shown at the user's last turn."""
        turns = conversation(gold.turns)
        last = max((at for at, turn in enumerate(turns) if turn.speaker == "user"), default=0)
        for pair in self.pairs(gold, predicted) if turns else ():
            if wrong := self.mistake(pair):
                at = last if pair.votes.turn is None else pair.votes.turn
                yield Mistake(gold.id, at, pair.votes.question.criterion, *wrong, *in_context(turns, at))

    def mistake(self, pair: Pair) -> tuple[str, str, str] | None:
        """Its kind, and what was true and predicted, if a prediction is far enough off to show."""
        raise NotImplementedError

    def pairs(self, gold: Dialogue, predicted: Dialogue) -> Iterator[Pair]:
        """Both sides have the bins of the gold's scale, and after those any other labels that were predicted."""
        answers = {(votes.question.criterion, votes.turn): votes for votes in type(self).votes(predicted)}
        said, heard = len(conversation(gold.turns)), len(conversation(predicted.turns))
        if said != heard and any(turn is not None for _, turn in answers):
            problem = f"its nugget list has {heard} entries, and the dialogue has {said} turns"
            raise InputError("", problem, f"dialogue {gold.id}")
        for votes, weight in self._weighted(gold):
            scale, answer = self.scales[votes.question], answers.get((votes.question.criterion, votes.turn))
            if answer:
                check(gold, answer)
                found = self._binned(gold, answer, scale)
            elif answers and votes.question.criterion in self._main:
                raise votes.fault(gold, "is not predicted")
            else:
                found = constants.uniform(len(scale.labels))
            yield Pair(votes, weight, _widened(scale.shares(votes.counts), len(found)), found)

    def _binned(self, dialogue: Dialogue, answer: Votes, scale: Scale) -> Shares:
        """A test set may lack a label that a model knows. Off a scale of numbers, that counts as the nearest."""
        counts = defaultdict(float, dict.fromkeys(scale.labels, 0.0))
        for label, count in answer.counts.items():
            if label not in scale.labels and is_published(scale):
                raise answer.fault(dialogue, f"has the label {label!r}, not one of {', '.join(scale.labels)}")
            counts[scale.nearest(label)] += count
        return shares(list(counts.values()))

    def _scales(self, dialogues: Iterable[Dialogue]) -> dict[Question, Scale]:
        return scales_of(chain.from_iterable(map(type(self).votes, dialogues)))

    def _weighted(self, dialogue: Dialogue) -> Iterator[tuple[Votes, float]]:
        wanted = not self._only or self._only.intersection(dialogue.domains)
        given = list(type(self).votes(dialogue)) if wanted else []
        sizes = Counter(votes.question for votes in given)
        for votes in given:
            criterion, speaker = votes.question
            rated = sum(self._speakers[other.speaker] for other in sizes if other.criterion == criterion)
            yield votes, self._speakers[speaker] / rated / sizes[votes.question]

    def _constant(self, baseline: str) -> Callable[[Pair, str], Shares]:
        return lambda pair, name: _widened(self._baselines[baseline][pair.votes.question][name], len(pair.true))

    def _sums(self, pairs: list[Pair], answer: Callable[[Pair, str], Shares]) -> dict[tuple[str, str], float]:
        """One dialogue's distances, by criterion and measure."""
        sums = defaultdict[tuple[str, str], float](float)
        main = self._main.intersection(pair.votes.question.criterion for pair in pairs)
        for pair in pairs:
            criterion = pair.votes.question.criterion
            for key, share in [(criterion, 1.0), *([(OVERALL, 1 / len(main))] if criterion in main else [])]:
                sums[key, "dialogues"] = 1
                for name, distance in self.distances.items():
                    sums[key, name] += share * pair.weight * distance(answer(pair, name), pair.true)
        return sums


def _widened(some: Shares, bins: int) -> tuple[float, ...]:
    return (*some, *[0.0] * (bins - len(some)))
