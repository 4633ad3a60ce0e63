"""A corpus in each format."""

from collections import Counter
from random import Random

from msgspec.structs import replace

from benchmarks.common.samples import part_of
from benchmarks.timing.bench import DSTC11, MULTIWOZ, SGD, SNIPS, USS, Bench, Sample
from reparley import Dialogue
from reparley.formats.dialeval.labels import CRITERIA, NUGGET, NUGGETS, SCALE

_CORPORA = {
    "sgd": ("SGD train", SGD),
    "multiwoz": ("MultiWOZ 2.1 test", MULTIWOZ),
    "convlab": ("WOZ", "formats/convlab3/woz/data.zip"),
    "dstc11": ("DSTC11 test", DSTC11),
    "dialeval": ("ReDial, made-up votes", USS),
    "chat": ("ToolUse", "formats/openai_chat/datagen-ToolUse-FineTuneSupervised-valid.jsonl"),
    "rasa": ("rasa-demo", "formats/rasa/rasa-demo/data/nlu/nlu.yml"),
    "bio": ("SNIPS train", SNIPS),
    "uss": ("ReDial", USS),
    "conll": ("xSID test", "formats/conll/xSID-0.7/en.test.conll"),
    "table": ("SNIPS train", SNIPS),
}
"""A format that has no row is given SGD."""
_RATERS = 19
"""As in DCH-2, which is not public."""


def in_format(bench: Bench, format: str, *turns: int) -> tuple[str, list[Sample]]:
    """The corpus's name, and samples of about these many turns, or else all that it has."""
    name, path = _CORPORA.get(format, _CORPORA["sgd"])
    whole, dialogues = bench.read(path)
    usual = sum(len(dialogue.turns) for dialogue in dialogues) / len(dialogues)
    samples = [dialogues[: max(1, round(size / usual))] for size in turns]
    if format == "dialeval":
        samples = [list(map(_voted_on, some)) for some in samples]
    return name, [bench.written(part_of(whole, some), format) for some in samples]


def _voted_on(dialogue: Dialogue) -> Dialogue:
    def votes(labels: tuple[str, ...]) -> dict[str, float]:
        return dict(Counter(rng.choices(labels, k=_RATERS)))

    rng = Random(dialogue.id)
    turns = tuple(replace(turn, ratings={NUGGET: votes(NUGGETS[turn.speaker])}) for turn in dialogue.turns)
    return replace(dialogue, turns=turns, ratings={criterion: votes(SCALE) for criterion in CRITERIA})
