"""Makes one candidate from the proposals of several methods, with the guard on each step."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.articles import articles_before, with_articles
from reparley.dialogue.edit import Edit, EditConflictError, Rewrite, edit_turn, move, rewrite_turn
from reparley.dialogue.evidence import Wording
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.revision import Revision, revise
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.dates import miscases_a_day
from reparley.guard.delivery import reject_delivery
from reparley.guard.rewrite import reject_rewrite
from reparley.guard.structure import reject_structure
from reparley.guard.swaps import reject_swaps
from reparley.guard.tone import reject_tone
from reparley.guard.tools import reject_tools
from reparley.guard.values import reject_values
from reparley.guard.wording import only_removes_free_words, reject_wording
from reparley.methods.base import Draw, Method, Prepare, Stage


class Step(NamedTuple):
    """A method, ready for one source."""

    method: Method
    prepare: Prepare
    draw: Draw


class Candidate(NamedTuple):
    """A dialogue that the guard accepted. With no methods, it is the source itself."""

    dialogue: Dialogue
    methods: tuple[str, ...]
    """Those that changed something."""
    noisy_turns: int = 0
    donors: tuple[str, ...] = ()


class Rejection(NamedTuple):
    """Why the guard refused a method's proposal, with the text that it was about."""

    reason: str
    method: str
    source: str = ""
    before: str = ""
    after: str = ""


def make_candidate(
    source: Source, steps: Sequence[Step], inventory: Inventory, rng: Random, refuse: Callable[[Rejection], None]
) -> Candidate | Rejection:
    """Apply the steps stage by stage. `refuse` hears of the single turns that were refused along the way."""
    draft = _Draft(source, inventory, refuse)
    used: list[Method] = []
    for method, prepare, draw in sorted(steps, key=lambda step: step.method.stage):
        if used and used[-1].stage == method.stage != Stage.WORDING:
            continue
        if method.stage == Stage.DELIVERY and draft.dialogue is not draft.source.dialogue:
            draft.source = Source(draft.dialogue, source.schema, source.directory)
        revision = (draw if draft.source is source else prepare([draft.source])[0])(rng)
        turns = draft.source.dialogue.turns
        for reason, at, text in revision.refused:
            refuse(Rejection(reason, method.name, source.dialogue.id, turns[at].text, text))
        if not revision:
            continue
        before = draft.dialogue
        try:
            refused = _APPLY[method.stage](draft, method, revision)
        except EditConflictError:
            refused = "edits conflict"
        if refused:
            return Rejection(refused, method.name, source.dialogue.id, *_differing(before, draft.dialogue))
        if draft.dialogue.turns != before.turns:
            used.append(method)
    return Candidate(draft.dialogue, tuple([method.name for method in used]), len(draft.noisy), draft.donors)


class _Draft:
    """A copy in the making. Each method below applies a revision, and returns the guard's objection if any."""

    def __init__(self, source: Source, inventory: Inventory, refuse: Callable[[Rejection], None]) -> None:
        self.source, self.inventory, self.dialogue, self._refuse = source, inventory, source.dialogue, refuse
        self.donors: tuple[str, ...] = ()
        self.noisy: set[int] = set()
        self._made: dict[int, list[Edit]] = {}
        self._reworded: set[int] = set()

    def restructure(self, method: Method, revision: Revision) -> str | None:
        old, self.dialogue = self.source, revision.dialogue or self.dialogue
        self.source = old.restructured(self.dialogue)
        self.donors = self.dialogue.origin.donors if self.dialogue.origin else ()
        return reject_structure(old, self.source, self.inventory)

    def replace_values(self, method: Method, revision: Revision) -> str | None:
        if revision.dialogue:
            self.dialogue, self._made = revision.dialogue, {at: sorted(made) for at, made in revision.edits.items()}
        else:
            self.dialogue, self._made = revise(self.dialogue, revision)
        if revision.dialogue and any(turn.calls for turn in self.dialogue.turns):
            return reject_tools(self.source, self.dialogue)
        return reject_values(self.source, self.dialogue, self.inventory)

    def reword(self, method: Method, revision: Revision) -> str | None:
        """Each turn is reworded by the first method that offers to. One that loses its tone is refused alone."""
        turns, refused = list(self.dialogue.turns), None
        fresh = [at for at in (*revision.edits, *revision.swaps, *revision.rewrites) if at not in self._reworded]
        for at in fresh:
            turn = turns[at]
            if at in revision.edits:
                turns[at], refused = self._edit(at, turn, revision.edits[at])
            elif at in revision.swaps:
                turns[at], refused = self._swap(at, turn, revision.swaps[at], method)
            else:
                turns[at], refused = self._rewrite(at, turn, revision.rewrites[at], method)
            if refused:
                break
            if reason := reject_tone(self.source, at, turn.text, turns[at].text):
                self._refuse(Rejection(reason, method.name, self.dialogue.id, turn.text, turns[at].text))
                turns[at] = turn
                continue
            self._reworded.add(at)
            if method.noise:
                self.noisy.add(at)
        self.dialogue = replace(self.dialogue, turns=tuple(turns))
        return refused

    def _edit(self, at: int, turn: Turn, edits: list[Edit]) -> tuple[Turn, str | None]:
        if (wording := self.source.wordings.get(at)) is None:
            return turn, "protected turn"
        if turn is not self.source.dialogue.turns[at]:
            return self._guarded_edit(at, turn, edits, wording)
        if (outcome := self.source.edited.get(key := (at, *edits))) is None:
            outcome = self.source.edited[key] = self._guarded_edit(at, turn, edits, wording)
        return outcome

    def _guarded_edit(self, at: int, turn: Turn, edits: list[Edit], wording: Wording) -> tuple[Turn, str | None]:
        harmless = only_removes_free_words(edits, wording)
        edited = self._apply(at, turn, edits)
        return edited, None if harmless else reject_wording(turn, edited, wording, self.inventory.value_words)

    def _swap(self, at: int, turn: Turn, swaps: list[Edit], method: Method) -> tuple[Turn, str | None]:
        source = self.source
        if not method.rewrites(turn.speaker) or at in source.faulty:
            return turn, "protected turn"
        refused = reject_swaps(source.dialogue.turns[at], swaps, source.label_words, self.inventory.value_words)
        return self._apply(at, turn, swaps), refused

    def _apply(self, at: int, turn: Turn, edits: list[Edit]) -> Turn:
        if earlier := self._made.get(at):  # to the offsets that new values left, less the edits that they overtook
            clear = (e for e in edits if not any(e.start < done.end and done.start < e.end for done in earlier))
            edits = [Edit(*move(start, end, earlier), text) for start, end, text in clear]
        return edit_turn(turn, with_articles(turn.text, edits))

    def _rewrite(self, at: int, turn: Turn, rewrite: Rewrite, method: Method) -> tuple[Turn, str | None]:
        anchors = self.source.anchors_of(turn.speaker).get(at)
        if anchors is None or not method.rewrites(turn.speaker):
            return turn, "protected turn"
        earlier, text = self._made.get(at, []), self.source.dialogue.turns[at].text
        pieces = [one if isinstance(one, str) else move(*one, earlier) for one in rewrite] if earlier else rewrite
        if earlier and not all(
            any(_holds(piece, edit) for piece in rewrite) for edit in earlier if _is_value(edit, text)
        ):
            return turn, None  # a replaced mention that the rewrite spells out itself would bring the old one back
        rewritten = rewrite_turn(turn, pieces)
        if earlier and miscases_a_day(turn.text, rewritten.text):
            return turn, None  # the method placed the source's "March 2nd", which fits anywhere
        values = [text[anchor.start : anchor.end] for anchor in anchors.spoken]
        if articles := articles_before(rewritten.text, values + [edit.text for edit in earlier]):
            rewritten = edit_turn(rewritten, articles)
        return rewritten, reject_rewrite(text, rewrite, anchors, self.inventory.value_words)

    def deliver(self, method: Method, revision: Revision) -> str | None:
        self.dialogue = revision.dialogue or revise(self.dialogue, revision)[0]
        pairs = enumerate(zip(self.source.dialogue.turns, self.dialogue.turns, strict=True))
        self.noisy.update(at for at, (was, now) in pairs if method.noise and was.text != now.text)
        return reject_delivery(self.source, Source(self.dialogue, self.source.schema))


_APPLY = {
    Stage.STRUCTURE: _Draft.restructure,
    Stage.VALUES: _Draft.replace_values,
    Stage.WORDING: _Draft.reword,
    Stage.DELIVERY: _Draft.deliver,
}


def _holds(piece: str | tuple[int, int], edit: Edit) -> bool:
    return not isinstance(piece, str) and piece[0] <= edit.start and edit.end <= piece[1]


def _is_value(edit: Edit, text: str) -> bool:
    return text[edit.start : edit.end].strip().lower() not in ("", "a", "an", "the")


def _differing(before: Dialogue, after: Dialogue) -> tuple[str, str]:
    """The texts that only the one has, and those that only the other has."""
    old, new = (dict.fromkeys(turn.text for turn in dialogue.turns) for dialogue in (before, after))
    return "\n".join(text for text in old if text not in new), "\n".join(text for text in new if text not in old)
