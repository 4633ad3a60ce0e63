"""The results of the commands, as lines of plain text."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from math import ceil
from typing import TYPE_CHECKING

from reparley.report.text import counted

if TYPE_CHECKING:
    from reparley.formats import Written
    from reparley.methods import MethodInfo
    from reparley.pipeline.check import Finding, Findings, Fixed
    from reparley.pipeline.summary import Summary
    from reparley.report.saving import Saved

_OPENINGS, _QUOTED = 3, 70
_SOME = 0.5
"""If a smaller share of the sources got all their copies, the rest are about to run out too."""
_STILL_GIVING = 0.8
"""Of those that got all, the share that is counted on to give more."""


def summary_lines(summary: "Summary") -> Iterator[str]:
    """What a run was asked for, what it made, and why any copies are missing."""
    yield (
        f"Read {counted(summary.read, 'dialogue')}, asked for {counted(summary.requested, 'copy', 'copies')} "
        f"and made {summary.new:,}."
    )
    if summary.new:
        yield f"  User turns changed: {summary.changed_share:.0%}; with noise: {summary.noise_share:.0%}"
        yield f"  Copies by method: {_tally(summary.methods)}"
    if summary.rejected:
        yield f"  Draws rejected: {_tally(summary.rejected)}"
    yield from (f"  {remark}" for remark in remarks(summary))


def remarks(summary: "Summary") -> Iterator[str]:
    """What a run left alone, and what would give more copies."""
    if summary.held_out:
        yield f"Held out for development or testing, so not copied: {summary.held_out:,}"
    if summary.not_english:
        yield f"Dialogues not in English, which the English-only methods left alone: {summary.not_english:,}"
    if summary.ratings_remark:
        yield summary.ratings_remark
    if summary.input_faults:
        yield f"Faults already in the input (`reparley check` lists them): {_tally(summary.input_faults)}"
    for cause, missing in summary.shortfall.most_common():
        yield f"Short by {missing:,}: {cause.advice}"
        if cause.name == "REJECTED" and summary.examples:
            yield _commonest_refusal(summary)
    if summary.short:
        yield from _making_up(summary)
    if summary.suggestion:
        yield f"For more copies: {summary.suggestion}"


def _commonest_refusal(summary: "Summary") -> str:
    method, reason = max(summary.examples, key=lambda key: summary.rejected[key[1]])
    first = summary.examples[method, reason][0]
    texts = " to ".join(_quoted(text) for text in (first.before, first.after) if text)
    return f"Refused from `{method}` as {reason}, for example: {texts or first.source}"


def _making_up(summary: "Summary") -> Iterator[str]:
    """Which dialogues fell short, and how many copies to ask of the rest to reach the same total."""
    sources = summary.read - summary.held_out
    each, others = summary.requested // sources, sources - summary.short
    openings = ", ".join(map(_quoted, list(dict.fromkeys(summary.short_openings))[:_OPENINGS]))
    yield f"Dialogues with too few copies: {summary.short:,}" + (f", such as {openings}" if openings else "")
    if others >= _SOME * sources:
        enough = each + ceil((summary.requested - summary.new) / (others * _STILL_GIVING))
        yield f"For {summary.requested:,} copies or more, try --copies {enough}: the other {others:,} may give more"


def _quoted(text: str) -> str:
    line = text.partition("\n")[0]
    return f'"{line}"' if len(line) <= _QUOTED else f'"{line[:_QUOTED]}…"'


def saved_lines(saved: "Saved") -> Iterator[str]:
    """What came of the user's own values, and where each output of a run is."""
    if (uptake := saved.uptake) and uptake.copies:
        yield f"  Copies with one of your values: {uptake.with_values:,} of {uptake.copies:,} looked at"
        if 2 * uptake.with_values < uptake.copies:
            yield (
                "  A value is not replaced where the text speaks of it in part or in other words, or describes it "
                "further. Is that the slot that people ask for? `reparley show INPUT` prints the slots."
            )
    yield from written_lines(saved.written)
    if saved.test:
        yield f"Set aside {counted(saved.test.dialogues, 'dialogue')} for testing, untouched, in {saved.test.path}."
    if saved.report:
        yield f"Wrote the report to {saved.report}."


def written_lines(written: "Written") -> Iterator[str]:
    """Where the output is, and what it could not hold."""
    yield f"Wrote {counted(written.dialogues, 'dialogue')} to {written.path} ({written.format})."
    yield from (f"  Note: {note}" for note in written.notes)


def fault_line(fault: "Finding") -> str:
    """One fault, with its file and place."""
    return ": ".join(filter(None, (fault.file, fault.place, fault.kind, fault.message)))


def repair_lines(fixed: "Fixed") -> Iterator[str]:
    """What `fix` did, and where the result is."""
    kinds = Counter(repair.kind for repair in fixed.repairs)
    yield (
        f"Made {counted(kinds.total(), 'repair')} ({_tally(kinds)})." if kinds else "Found no safe repair to make."
    )
    yield from written_lines(fixed.written)


def verdict(findings: "Findings") -> str:
    """How much was checked, and the faults by kind."""
    checked = f"Checked {counted(findings.dialogues, 'dialogue')} and {counted(findings.turns, 'turn')}"
    kinds = Counter(fault.kind for fault in findings.faults)
    return f"{checked}: {counted(kinds.total(), 'fault')} ({_tally(kinds)})." if kinds else f"{checked}: no faults."


def catalogue_lines(methods: Iterable["MethodInfo"]) -> Iterator[str]:
    """Each method with what it does, and its settings as a recipe would give them."""
    for method in methods:
        yield method.name + "".join(f" ({note})" for note in method_notes(method))
        if method.fault:
            yield f"  Error: {method.fault}"
            continue
        yield f"  {method.summary}"
        yield "  " + ", ".join(f"{key}: {json.dumps(value)}" for key, value in method.settings.items())


def method_notes(method: "MethodInfo") -> Iterator[str]:
    """What to know of a method before choosing it."""
    if method.noise:
        yield "noise"
    if needs := " and ".join(filter(None, (method.extra and f"reparley[{method.extra}]", method.also_needs))):
        yield f"needs {needs}"
    if method.package:
        yield f"from {method.package}"


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in counts.most_common())
