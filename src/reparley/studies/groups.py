"""The data of a study's groups: each corpus read once, and shots, development and test dialogues kept apart."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.errors import ReparleyError
from reparley.formats import read
from reparley.formats.dstc11.instances import NAME as DSTC11
from reparley.formats.unlabelled import read_unlabelled
from reparley.metrics.state import topics
from reparley.pipeline.check import overlaps
from reparley.pipeline.likeness import root
from reparley.pipeline.survey import well_formed
from reparley.studies.design import ALL, Design, Group, Paths, Shots, listed, share_of
from reparley.studies.domains import domains_of, stated_domains, without_domain
from reparley.studies.exam import Exam
from reparley.studies.shots import Pool, holding, in_memory, seed_of
from reparley.studies.sides import kept_apart
from reparley.tasks import find_task
from reparley.tasks.splits import held_out


class Library:
    """The corpora that a study names. If every group is one service, no other's dialogues are kept in memory."""

    def __init__(self, design: Design, folder: Path) -> None:
        groups = design.filled_groups().values()
        paths = {path for group in groups for some in (group.train, group.dev, group.test) for path in listed(some)}
        texts = {stage.corpus for arm in design.arms.values() for stage in arm.pretrain} - {""}
        self._services = {group.service for group in groups}
        self._unread = {path: read(folder / path) for path in sorted(paths)}
        self._read: dict[str, Corpus] = {}
        self._training: dict[Paths, Corpus] = {}
        self.notes: list[str] = []
        self.texts = {path: in_memory(read_unlabelled(folder / path)) for path in sorted(texts)}
        self.inputs = [file for corpus in (*self._unread.values(), *self.texts.values()) for file in corpus.inputs]

    def corpus(self, paths: Paths, role: str) -> Corpus:
        """Of a corpus that holds dialogues out, the part for this role: `train`, `dev` or `test`."""
        parts = []
        for corpus in map(self._whole, listed(paths)):
            if role == "train":
                parts.append(corpus.where(lambda dialogue: not (dialogue.held_out or dialogue.origin)))
            else:
                parts.append(held_out(corpus, role) if any(dialogue.held_out for dialogue in corpus) else corpus)
        if role == "train" and paths not in self._training:
            self._training[paths] = well_formed(_joined(parts), self.notes)
        return self._training[paths] if role == "train" else _joined(parts)

    def _whole(self, path: str) -> Corpus:
        if path not in self._read:
            wanted = self._unread[path].where(lambda d: "" in self._services or domains_of(d) <= self._services)
            self._read[path] = in_memory(wanted)
        return self._read[path]


class GroupData:
    """One group's test set, development set and draws. They depend on the study's seed, and not on its arms."""

    def __init__(self, name: str, group: Group, design: Design, library: Library) -> None:
        self.name, self.held_out, self.notes = name, group.held_out, list[str]()
        self._group, self._library = group, library
        self._task = task = find_task(design.task)
        self._seed = seed_of(design.seed, name)
        self._whole = library.corpus(group.train, "train")
        if group.service:
            self._whole = self._whole.where(self._fits)
        train = in_memory(self._whole.where(lambda d: self.held_out in stated_domains(d) or not self.held_out))
        if not any(map(task.is_labelled, train)):
            about = f" about {topic!r}" if (topic := group.service or group.held_out) else ""
            raise ReparleyError(f"the training set has no dialogue{about} with {task.needs}")
        train, test = self._side(train, "test", group.test, group.test_size, task.is_labelled)
        train, dev = self._side(train, "dev", group.dev, group.dev_size, task.is_labelled)
        assert test
        train, self.dev = kept_apart(train, test, dev, self.notes, published=True)
        self.exam = Exam(
            task.measured_by(design.measure) if design.measure else task,
            test,
            [self.held_out] if self.held_out else (),
        )
        self.seeds = [seed_of(design.seed, name, draw) for draw in range(design.draws)]
        self._train, self._pool = train, Pool(task, train, ontology=design.ontology)
        self.draws = {shots: [self._draw(shots, seed) for seed in self.seeds] for shots in design.shots}

    @cached_property
    def for_base(self) -> tuple[Corpus, Corpus | None]:
        """What a base model trains on and stops on. It sees no dialogue of any draw, nor of `dev` or `test`."""
        drawn = [corpus for some in self.draws.values() for corpus in some]
        rest = _without(self._whole, [*drawn, self.exam.corpus, *filter(None, [self.dev])])
        paths = self._group.dev
        dev = in_memory(without_domain(self._library.corpus(paths, "dev"), self.held_out)) if paths else None
        return kept_apart(without_domain(rest, self.held_out), self.exam.corpus, dev, [], published=True)

    def _fits(self, dialogue: Dialogue) -> bool:
        if self._group.service:
            return domains_of(dialogue) == {self._group.service}
        return not self.held_out or self.held_out in topics(dialogue)

    def _side(
        self, train: Corpus, role: str, paths: Paths, size: int | None, usable: Callable[[Dialogue], bool]
    ) -> tuple[Corpus, Corpus | None]:
        """The training set that is left, and the test or development set."""
        if paths:
            corpus = self._task.as_test(self._library.corpus(paths, role)).where(self._fits)
            return train, self._sample(corpus, role, size) if size else in_memory(corpus)
        if not size:
            return train, None
        side = self._sample(train.where(usable), role, size)
        rest = in_memory(_without(train, [side]))
        if train.format == DSTC11:  # its instances are prefixes, and a conversation stays on one side
            kin = {finding.dialogue for finding in overlaps(rest, side)}
            rest = in_memory(rest.where(lambda dialogue: dialogue.id not in kin))
        return rest, side

    def _sample(self, corpus: Corpus, role: str, size: int) -> Corpus:
        if len(dialogues := list(corpus)) < size:
            raise ReparleyError(f"{role}_size is {size:,}, and there are only {len(dialogues):,} dialogues for it")
        return holding(corpus, Random(f"{self._seed} {role}").sample(dialogues, size))

    def _draw(self, shots: Shots, seed: int) -> Corpus:
        if shots == ALL:
            return self._train
        if isinstance(shots, str):
            shots = max(1, round(share_of(shots) * sum(1 for _ in self._whole) / len(self._pool.kinds)))
        return self._pool.draw(shots, seed)


def _without(corpus: Corpus, others: Iterable[Corpus]) -> Corpus:
    """By id, which releases of MultiWOZ write with and without `.json`."""
    barred = {root(dialogue).removesuffix(".json") for other in others for dialogue in other}
    return corpus.where(lambda dialogue: dialogue.id.removesuffix(".json") not in barred)


def _joined(corpora: Sequence[Corpus]) -> Corpus:
    """A schema holds only if every corpus has one, since the labels of one that has none need not fit it."""
    schemas = [corpus.schema for corpus in corpora]
    return replace(
        corpora[0],
        parts=lambda: (part for corpus in corpora for part in corpus.parts()),
        schema={name: service for schema in schemas for name, service in schema.items()} if all(schemas) else {},
        database={name: rows for corpus in corpora for name, rows in corpus.database.items()},
    )
