"""Run every check on one copy."""

from collections.abc import Iterator

from . import labels, mentions, relations, roles, services, stance, volunteered, wording
from .aligning import align
from .database import Database
from .model import Corpus, Dialogue, Fault
from .pairing import Pair, pair_up, shape_faults
from .speech import without_retractions


class Checker:
    """Holds what the source corpus and the database say, and judges copies by it."""

    def __init__(self, corpus: Corpus, database: Database | None) -> None:
        self._categories = corpus.categories
        self._database = database
        self._aliases = labels.find_aliases(corpus.dialogues)
        self._directory = services.Directory(corpus.dialogues)
        self._inherited: dict[str, set[tuple[object, ...]]] = {}

    def check(self, source: Dialogue, copy: Dialogue) -> tuple[list[Fault], Pair | None]:
        """The faults that `copy` has and `source` lacks, and the two lined up if they have one shape."""
        if faults := list(shape_faults(source, copy)):
            return faults, None
        pair = pair_up(source, copy)
        if source.id not in self._inherited:
            self._inherited[source.id] = {fault[:3] for fault in self._own_faults(source)}
        faults = [fault for fault in self._own_faults(copy) if fault[:3] not in self._inherited[source.id]]
        faults += self._pair_faults(pair)
        return list({fault[:3]: fault for fault in faults}.values()), pair

    def check_aligned(
        self, source: Dialogue, copy: Dialogue, donors: list[Dialogue]
    ) -> tuple[list[Fault], Pair | None]:
        """As `check`, for a copy that kept its source's course. `RestructuredChecker` judges it by itself."""
        if isinstance(alignment := align(source, copy, donors), list):
            return alignment, None
        faults = [
            fault._replace(turn=None if fault.turn is None else alignment.positions[fault.turn])
            for fault in self._pair_faults(alignment.pair)
            if not volunteered.is_excused(fault, alignment, copy)
        ]
        faults += volunteered.wish_faults(alignment, copy)
        return list({fault[:3]: fault for fault in faults}.values()), alignment.pair

    def _own_faults(self, dialogue: Dialogue) -> Iterator[Fault]:
        yield from labels.schema_faults(dialogue, self._categories)
        if dialogue.sgd:
            yield from services.result_faults(dialogue)

    def _pair_faults(self, pair: Pair) -> Iterator[Fault]:
        database = None if pair.source.sgd else self._database
        if database:
            pair.links += database.name_links(pair)
            yield from database.search_faults(pair)
            yield from database.entity_faults(pair)
            yield from database.timetable_faults(pair)
        yield from self._directory.faults(pair.copy)
        yield from labels.span_faults(pair)
        yield from labels.unspoken_faults(pair)
        yield from labels.canonical_faults(pair, self._aliases)
        yield from relations.mapping_faults(pair)
        yield from relations.carry_over_faults(pair)
        yield from relations.order_faults(pair)
        yield from mentions.stale_count_faults(pair)
        yield from wording.agreement_faults(pair)
        yield from self._text_faults(pair, database)

    def _text_faults(self, pair: Pair, database: Database | None) -> Iterator[Fault]:
        if database:
            rules = mentions.Replacements(pair, self._aliases, database.lexicon, database.implied_changes(pair))
        else:
            rules = mentions.Replacements(pair, self._aliases, None, ())
        used = {link.old.service for link in pair.links}
        listed = set().union(*(values for slot, values in self._categories.items() if slot[0] in used))
        for index, source, copy in pair.turns():
            old, old_words = rules.lexicon.split(pair.source.words(index))
            new, new_words = old, old_words
            if source.text != copy.text:
                said = without_retractions(pair.source.words(index), pair.copy.words(index))
                new, new_words = rules.split_copy(said, old, copy.text)
            reworded = wording.skeleton(old_words) != wording.skeleton(new_words)
            if source.user and reworded:
                before = roles.uses(old, old_words)
                after = roles.uses(new, wording.mended(old_words, new_words))
                matches = mentions.match_freely(before, after, copy.text, rules)
                question = pair.copy.turns[index - 1] if index else None
                matched = [(before[i], after[j]) for i, j in matches]
                yield from roles.role_faults(index, source, copy, matched, question)
                yield from stance.stance_faults(index, source, copy, old_words, new_words, pair.source.sgd)
                yield from mentions.category_faults(index, old_words, new_words, listed)
            else:
                matches = mentions.match_in_order(old, new, copy.text, rules)
            anew = wording.is_said_anew(old_words, new_words)
            yield from mentions.mention_faults(index, (source, copy), old, new, matches, rules, anew)
            revalued = old != new or source.labels != copy.labels
            if not source.user and source.text != copy.text and (reworded or not revalued):
                yield Fault("system-text-changed", index, "", f"{source.text!r} → {copy.text!r}")
