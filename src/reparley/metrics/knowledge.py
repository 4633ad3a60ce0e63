"""Detection, selection and generation, as the official scorer of DSTC11 Track 5 counts them."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from reparley.backends.extras import require
from reparley.backends.meteor import STATISTICS, Meteor
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.knowledge import QUOTED, Snippets, cited_domains, instances
from reparley.dialogue.model import Citation, Dialogue, Turn
from reparley.errors import ReparleyError, unknown
from reparley.formats.wire import note
from reparley.metrics.overlap import ROUGES, bleu, overlap
from reparley.metrics.tally import Mistake, Tally, f_scores, groups, in_context, mistake_kind, ratio

HEADLINES = ("selection_f1", "selection_exact_match", *ROUGES)
"""The measures that are ratios of sums, and so can be a study's."""


class _Pair(NamedTuple):
    """The true and the predicted response to one of the user's turns. None means that it seeks no knowledge."""

    turn: int
    true: Turn | None
    found: Turn | None

    @property
    def domains(self) -> tuple[str, ...]:
        """A false alarm counts against the domains that it cites."""
        return cited_domains(self.true or self.found)

    @property
    def misquoted(self) -> set[Citation]:
        """The predicted snippets whose ids are strings of digits, and not so in the gold."""
        return _quoted(self.found) - _quoted(self.true)

    def snippets(self) -> tuple[list[Citation], set[Citation], list[Citation]]:
        """The gold, predicted and right ones. Only predictions lose their repeats, and "1" does not match 1."""
        gold, predicted = _cited(self.true), set(_cited(self.found))
        matching = predicted - self.misquoted
        return gold, predicted, [cited for cited in gold if cited in matching]


class KnowledgeScorer:
    """Scores overall and for each domain.

    Args:
        domains: If given, only the instances that cite one of these are scored.
        meteor: Add METEOR 1.5, which needs Java.
    """

    def __init__(
        self, gold: Corpus, domains: Collection[str] = (), *, meteor: bool = False, metric: str = HEADLINES[0]
    ) -> None:
        require("score", "scoring the knowledge task")
        self.metric, self._only, self._knowledge = metric, set(domains), gold.knowledge
        self._snippets = Snippets(gold.knowledge)
        known = {name for d in gold for turn in d.turns for name in cited_domains(turn)} if domains else set()
        for domain in sorted(self._only - known):
            raise ReparleyError(unknown("domain", domain, known))
        self._meteor = Meteor() if meteor else None

    def tally(self, gold: Dialogue, predicted: Dialogue) -> Tally:
        tally = Tally()
        for pair in self._pairs(gold, predicted):
            counts = self._counts(pair)
            for where in [(), *(("domains", name) for name in pair.domains if self._wants([name]))]:
                tally.update({(*where, name): count for name, count in counts.items() if count})
        return tally

    def scores(self, total: Tally) -> dict[str, Any]:
        by_domain = {name: self._means(total, "domains", name) for name in groups(total, "domains")}
        misquoted = {"misquoted": int(total["misquoted",])} if total["misquoted",] else {}
        return self._means(total) | misquoted | {"domains": by_domain}

    def headline(self, tally: Tally) -> tuple[float, float]:
        if self.metric in ROUGES:
            return 2 * tally[self.metric,], tally["detection_gold",] + tally["detection_predicted",]
        if self.metric == "selection_exact_match":
            return tally["exact_selections",], tally["selections",]
        return 2 * tally["selection_right",], tally["selection_gold",] + tally["selection_predicted",]

    def mistakes(self, gold: Dialogue, predicted: Dialogue) -> Iterator[Mistake]:
        """Each instance's first fault: in `detection`, in the `entity`, or else in each `review` and `faq`."""
        for pair in self._pairs(gold, predicted):
            texts = in_context(gold.turns, pair.turn)
            for label, true, found in self._faults(pair):
                yield Mistake(gold.id, pair.turn, label, mistake_kind(true, found), true, found, *texts)

    def _wants(self, domains: Collection[str]) -> bool:
        return not self._only or not self._only.isdisjoint(domains)

    def _pairs(self, gold: Dialogue, predicted: Dialogue) -> Iterator[_Pair]:
        asked = [at for at, turn in enumerate(gold.turns) if turn.speaker == "user"]
        true, found = _responses(gold), _responses(predicted)
        for number in sorted(true.keys() | found.keys()):
            if self._wants((pair := _Pair(asked[number], true.get(number), found.get(number))).domains):
                yield pair

    def _counts(self, pair: _Pair) -> dict[str, float]:
        gold, predicted, right = map(len, pair.snippets())
        counts: dict[str, float] = {
            "turns": 1,
            "detection_gold": pair.true is not None,
            "detection_predicted": pair.found is not None,
            "selection_gold": gold,
            "selection_predicted": predicted,
            "selection_right": right,
            "misquoted": len(pair.misquoted.intersection(_cited(pair.true))),
            "selections": bool(gold or predicted),
            "exact_selections": 0 < gold == predicted == right,
        }
        if pair.true and pair.found:
            counts |= {"detection_right": 1} | overlap(pair.true.text, pair.found.text)
            if self._meteor:
                statistics = self._meteor.statistics(pair.true.text, pair.found.text)
                counts |= {f"meteor_{at}": count for at, count in enumerate(statistics)}
        return {name: +count for name, count in counts.items()}

    def _means(self, total: Tally, *where: str) -> dict[str, float]:
        means = f_scores(total, *where, prefix="detection_") | f_scores(total, *where, prefix="selection_")
        means["selection_exact_match"] = ratio(total[*where, "exact_selections"], total[*where, "selections"])
        written = {"bleu": bleu(lambda name: total[*where, name])}
        if self._meteor:
            written["meteor"] = self._meteor.score([total[*where, f"meteor_{at}"] for at in range(STATISTICS)])
        written |= {name: ratio(total[*where, name], total[*where, "detection_right"]) for name in ROUGES}
        weighted = {name: score * means["detection_f1"] for name, score in written.items()}
        return means | weighted | {"turns": total[*where, "turns"]}

    def _faults(self, pair: _Pair) -> Iterator[tuple[str, str, str]]:
        gold, predicted, right = pair.snippets()
        if (pair.true is None) != (pair.found is None):
            yield "detection", "seeks knowledge" * bool(pair.true), "seeks knowledge" * bool(pair.found)
        elif predicted and _subjects(gold) != _subjects(predicted):
            yield "entity", self._names(gold), self._names(predicted)
        else:
            yield from ((cited.kind, self._text(cited), "") for cited in gold if cited not in right)
            spare = (cited for cited in dict.fromkeys(_cited(pair.found)) if cited not in right)
            yield from ((cited.kind, "", self._text(cited)) for cited in spare)

    def _names(self, citations: Collection[Citation]) -> str:
        names = {(subject.domain, subject.id): subject.name for subject in self._knowledge}
        return ", ".join(names.get(key) or " ".join(key) for key in sorted(_subjects(citations)))

    def _text(self, cited: Citation) -> str:
        try:
            return self._snippets.text(cited)
        except ValueError:
            return " ".join(filter(None, (cited.domain, cited.entity, cited.kind, cited.document, cited.sentence)))


def _responses(dialogue: Dialogue) -> dict[int, Turn | None]:
    """By the number of the user's turn, from 0."""
    return {sum(t.speaker == "user" for t in history) - 1: answer for history, answer in instances(dialogue)}


def _cited(turn: Turn | None) -> list[Citation]:
    """An FAQ is one snippet, whichever part of it is cited."""
    return [replace(c, sentence=None) if c.kind == "faq" else c for c in turn.citations] if turn else []


def _quoted(turn: Turn | None) -> set[Citation]:
    positions = note(turn.extra, QUOTED) if turn else None
    return {cited for at, cited in enumerate(_cited(turn)) if str(at) in positions} if positions else set()


def _subjects(citations: Collection[Citation]) -> set[tuple[str, str]]:
    return {(cited.domain, cited.entity) for cited in citations}
