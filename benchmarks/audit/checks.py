"""Run every check on one copy."""

from collections.abc import Iterator

from . import labels, mentions, relations, services, wording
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
            old_mentions, old_words = rules.lexicon.split(pair.source.words(index))
            if source.text == copy.text:
                yield from mentions.mention_faults(index, old_mentions, old_mentions, copy.text, rules)
                continue
            said = without_retractions(pair.source.words(index), pair.copy.words(index))
            new_mentions, new_words = rules.lexicon.split(said)
            yield from mentions.mention_faults(index, old_mentions, new_mentions, copy.text, rules)
            if source.user:
                yield from mentions.category_faults(index, old_words, new_words, listed)
                yield from wording.user_faults(index, source, copy, old_words, new_words)
            else:
                revalued = old_mentions != new_mentions or source.labels != copy.labels
                if not revalued or wording.skeleton(old_words) != wording.skeleton(new_words):
                    yield Fault("system-text-changed", index, "", f"{source.text!r} → {copy.text!r}")
