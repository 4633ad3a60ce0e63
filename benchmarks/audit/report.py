"""Audit a whole output: its faults, and how much it differs from its source."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import aligning
from .checks import Checker
from .database import Database
from .model import DONTCARE, Corpus, Dialogue, Fault
from .pairing import Pair
from .reading import read_corpus, read_dialogues, source_id
from .restructured import METHODS, Origin, RestructuredChecker


@dataclass
class Share:
    part: int = 0
    whole: int = 0

    def add(self, counts: bool) -> None:
        self.part += counts
        self.whole += 1

    @property
    def ratio(self) -> float:
        return self.part / self.whole if self.whole else 0.0

    def __str__(self) -> str:
        return f"{self.ratio:.1%} ({self.part:,} of {self.whole:,})"


@dataclass
class Report:
    asked: int
    copies_by_source: dict[str, int]
    duplicates: int = 0
    faults: list[tuple[str, Fault]] = field(default_factory=list)  # each with its dialogue's id
    user_turns_changed: Share = field(default_factory=Share)
    non_categorical_replaced: Share = field(default_factory=Share)
    categorical_replaced: Share = field(default_factory=Share)
    replaced_by_slot: dict[str, Share] = field(default_factory=lambda: defaultdict(Share))

    @property
    def made(self) -> Share:
        return Share(sum(self.copies_by_source.values()), self.asked)

    def summary(self, examples: int = 0) -> dict[str, Any]:
        """The report as JSON data, with shares in 0…1 and up to `examples` faults of each kind."""
        by_kind = defaultdict(list)
        for name, fault in self.faults:
            by_kind[fault.kind].append({"dialogue": name, "turn": fault.turn, "message": fault.message})
        kinds = sorted(by_kind, key=lambda kind: (-len(by_kind[kind]), kind))
        return {
            "sources": len(self.copies_by_source),
            "asked": self.asked,
            "copies": self.made.part,
            "share_of_asked": self.made.ratio,
            "sources_by_copies_made": dict(sorted(Counter(self.copies_by_source.values()).items())),
            "duplicates": self.duplicates,
            "user_turns_changed": self.user_turns_changed.ratio,
            "non_categorical_replaced": self.non_categorical_replaced.ratio,
            "categorical_replaced": self.categorical_replaced.ratio,
            "replaced_by_slot": {
                slot: {"replaced": share.part, "values": share.whole}
                for slot, share in sorted(self.replaced_by_slot.items())
            },
            "faulty_dialogues": len({name for name, _ in self.faults}),
            "faults": {kind: len(by_kind[kind]) for kind in kinds},
            "examples": {kind: by_kind[kind][:examples] for kind in kinds},
        }

    def text(self, examples: int = 0) -> str:
        summary = self.summary(examples)
        spread = ", ".join(f"{n:,} with {made}" for made, n in summary["sources_by_copies_made"].items())
        lines = [
            f"sources                          {summary['sources']:,} ({spread})",
            f"copies made of those asked       {self.made}",
            f"duplicates                       {self.duplicates:,}",
            f"user turns changed               {self.user_turns_changed}",
            f"non-categorical values replaced  {self.non_categorical_replaced}",
            f"categorical values replaced      {self.categorical_replaced}",
            f"faults that the source lacks     {len(self.faults):,} in {summary['faulty_dialogues']:,} dialogues",
        ]
        for kind, count in summary["faults"].items():
            lines.append(f"  {kind}: {count:,}")
            for example in summary["examples"][kind]:
                turn = "" if example["turn"] is None else f" turn {example['turn']}"
                lines.append(f"    {example['dialogue']}{turn}: {example['message']}")
        return "\n".join(lines)


def _measure_changes(report: Report, pair: Pair, corpus: Corpus) -> None:
    for _, before, after in pair.turns():
        if before.user:
            report.user_turns_changed.add(before.text != after.text)
    values: dict[tuple[bool, str], bool] = {}
    slots: dict[tuple[str, str], bool] = {}
    for link in pair.links:
        old = link.old
        if old.where == "state" and old.meaning != DONTCARE:
            values.setdefault(((old.service, old.slot) in corpus.categories, old.meaning), link.changed)
            slots.setdefault((f"{old.service}.{old.slot}", old.meaning), link.changed)
    for (categorical, _), changed in values.items():
        (report.categorical_replaced if categorical else report.non_categorical_replaced).add(changed)
    for (slot, _), changed in slots.items():
        report.replaced_by_slot[slot].add(changed)


def _transcript(dialogue: Dialogue) -> tuple[str, ...]:
    return tuple(turn.text for turn in dialogue.turns)


def audit(source: Path | str, output: Path | str, *, db: Path | str | None = None, copies: int = 4) -> Report:
    """Audit the dialogues in `output`, for which `copies` of each dialogue in `source` were asked."""
    corpus = read_corpus(Path(source))
    checker = Checker(corpus, Database(Path(db)) if db else None)
    restructured = RestructuredChecker(corpus)
    sources = {dialogue.id: dialogue for dialogue in corpus.dialogues}
    report = Report(copies * len(sources), dict.fromkeys(sources, 0))
    transcripts = set(map(_transcript, corpus.dialogues))
    for dialogue in read_dialogues(Path(output)):
        faults = []
        if dialogue.id in sources:
            if dialogue != sources[dialogue.id]:
                faults = [Fault("original-changed", None, "", "it differs from the source with its id")]
        elif original := sources.get(source_id(dialogue.id)):
            report.copies_by_source[original.id] += 1
            report.duplicates += _transcript(dialogue) in transcripts
            transcripts.add(_transcript(dialogue))
            if dialogue.methods & METHODS:
                origin = Origin(original.id, dialogue.donors)
                faults, pair = restructured.check(dialogue, origin), None
                if dialogue.methods & METHODS <= aligning.METHODS:
                    donors = [sources[name] for name in dialogue.donors if name in sources]
                    more, pair = checker.check_aligned(original, dialogue, donors)
                    faults += [fault for fault in more if fault[:3] not in {known[:3] for known in faults}]
            else:
                faults, pair = checker.check(original, dialogue)
            if pair:
                _measure_changes(report, pair, corpus)
        else:
            faults = [Fault("no-source", None, "", "its id names no dialogue in the source")]
        report.faults += [(dialogue.id, fault) for fault in faults]
    return report
