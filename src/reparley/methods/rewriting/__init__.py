"""The base of methods that say a passage anew. They propose; the guard on meaning chooses what may be drawn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, ClassVar

from msgspec import Meta

from reparley.dialogue.edit import Rewrite
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.guard.cues import gist
from reparley.guard.evidence import Latitude
from reparley.guard.meaning import ENTAILMENT, JUDGE, MeaningGuard
from reparley.guard.passage import Passage
from reparley.methods.base import Context, Draw, FluentMethod, Prepare
from reparley.methods.rewriting.shielding import restore


@dataclass(frozen=True)
class Failure:
    """Why a proposal did not come about. It is counted with those that the guard refused."""

    reason: str
    text: str = ""


Propose = Callable[[Sequence[Passage]], Sequence[Iterable[str | Rewrite | Failure]]]
"""For each passage of a batch, other ways to say it. In a plain text, the values are looked up as they stood."""


class RewriteMethod(FluentMethod, frozen=True, kw_only=True):
    """A method that rewrites freely. All its proposals are made and judged once, for all copies."""

    extra = "neural"
    by_sentence: ClassVar[bool] = False
    """Its passages are sentences, each judged and drawn by itself, instead of whole turns."""
    strictness: ClassVar[Latitude] = Latitude.STRICT
    """What `strict` holds its rewrites to."""

    judge: str = JUDGE
    """The guard's entailment model: a hub id or folder. Empty leaves only the checks on words."""
    entailment: Annotated[float, Meta(ge=0, le=1)] = ENTAILMENT
    """How sure the judge must be that a rewrite and its original each follow from the other."""
    strict: bool = False
    """No word of substance may come or go, but for its everyday equivalents. For words that a model chose."""

    def proposer(self, context: Context) -> Propose:
        """Load what the whole run needs, or raise `ReparleyError`."""
        raise NotImplementedError

    def start(self, context: Context) -> Prepare:
        propose = self.proposer(context)
        latitude = self.strictness if self.strict else Latitude.FREE
        guard = MeaningGuard(context.inventory.value_words, self.judge, self.entailment, latitude)

        def prepare(sources: Sequence[Source]) -> list[Draw]:
            passages = [passage for source in sources for passage in self._passages(source)]
            choices = {source: _Choices(self, source) for source in sources}
            proposals: list[tuple[Passage, Rewrite]] = []
            for passage, proposed in zip(passages, propose(passages), strict=True):
                for proposal in _new(passage, proposed):
                    if isinstance(proposal, Failure):
                        choices[passage.source].add(passage, [proposal.text], proposal.reason)
                    else:
                        proposals.append((passage, proposal))
            for (passage, rewrite), reason in zip(proposals, guard.reject(proposals), strict=True):
                choices[passage.source].add(passage, rewrite, reason)
            return [choices[source].draw for source in sources]

        return prepare

    def _passages(self, source: Source) -> Iterator[Passage]:
        for at in filter(self.reach(source).__contains__, source.anchors):
            if self.rewrites((whole := Passage.whole(source, at)).turn.speaker) and whole.text.strip():
                yield from whole.sentences() if self.by_sentence else (whole,)


def _new(passage: Passage, proposed: Iterable[str | Rewrite | Failure]) -> Iterator[Rewrite | Failure]:
    """The proposals that differ, from the passage and each other, by more than case, stops and contractions."""
    seen = {"", gist(passage.text)}
    for proposal in proposed:
        rewrite = restore(passage, proposal) if isinstance(proposal, str) else proposal
        if isinstance(rewrite, Failure):
            yield rewrite
        elif (key := gist(passage.spell(rewrite))) not in seen:
            seen.add(key)
            yield rewrite


class _Choices:
    """The rewrites of one source that passed, and those that did not, which the first draw reports."""

    def __init__(self, method: RewriteMethod, source: Source) -> None:
        self._method, self._source = method, source
        self._passed: dict[int, dict[Passage, list[Rewrite]]] = {}
        self._refused: list[tuple[str, int, str]] = []

    def add(self, passage: Passage, rewrite: Rewrite, reason: str | None) -> None:
        if reason:
            text, end = passage.turn.text, passage.start + len(passage.text)
            self._refused.append((reason, passage.at, text[: passage.start] + passage.spell(rewrite) + text[end:]))
        else:
            self._passed.setdefault(passage.at, {}).setdefault(passage, []).append(rewrite)

    def draw(self, rng: Random) -> Revision:
        rewrites = self._method.pick_of_each(self._source, self._passed, lambda at: self._rewrite(at, rng), rng)
        refused, self._refused = self._refused, []
        return Revision(rewrites=rewrites, refused=refused)

    def _rewrite(self, at: int, rng: Random) -> Rewrite:
        pieces: list[str | tuple[int, int]] = []
        done = 0
        for passage, rewrites in self._passed[at].items():
            start = passage.start
            pieces.append((done, start))
            pieces += [p if isinstance(p, str) else (start + p[0], start + p[1]) for p in rng.choice(rewrites)]
            done = start + len(passage.text)
        pieces.append((done, len(self._source.dialogue.turns[at].text)))
        return [piece for piece in pieces if isinstance(piece, str) or piece[0] < piece[1]]
