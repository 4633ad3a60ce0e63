"""Splits DSTC11's validation set into a part to train on and a part to tune on.

    python -m benchmarks.knowledge_split dstc11/val OUT

A random split would flatter a selector, since the same few questions are put about the same few hotels. So whole
aspects are held out, and whole answers (what one entity's reviews say of one aspect), beside random dialogues.
OUT gets `train`, `dev`, and `dev`'s questions by what training lacks: `aspect`, `answer` and `dialogue`.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from zlib import crc32

import reparley
from reparley.pipeline.check import overlaps
from reparley.pipeline.likeness import text_key
from reparley.studies.shots import holding, in_memory

ASPECTS = re.compile(r"\b(outdoors?|outside|patio|al fresco|beds?(?! and)|mattress\w*)\b", re.IGNORECASE)
EACH_ANSWER = 2
"""Questions with one answer that are kept for `dev`, so that no popular one decides the result."""


def answers(dialogue):
    cited = dialogue.turns[-1].citations
    return [
        tuple(sorted(repr(each) for each in cited if each.entity == entity))
        for entity in sorted({each.entity for each in cited})
    ]


def main(source, output):
    corpus = in_memory(reparley.read(source))
    asked, off_topic = Counter(), Counter()
    for dialogue in corpus:
        asked.update(answers(dialogue))
        if answers(dialogue) and ASPECTS.search(dialogue.turns[-2].text):
            off_topic.update(answers(dialogue))
    barred = {answer: "aspect" for answer, count in off_topic.items() if 2 * count >= asked[answer]}
    barred |= {
        answer: "answer"
        for answer, count in asked.items()
        if answer not in barred and count < 12 and crc32(repr(answer).encode()) % 7 == 0
    }
    drawn = {text_key(dialogue) for dialogue in reparley.split(corpus, 0.12).test}
    parts = {name: [] for name in ("train", "dev", "aspect", "answer", "dialogue")}
    kept = Counter()
    for dialogue in corpus:
        own = answers(dialogue)
        kind = min((barred[answer] for answer in own if answer in barred), default="dialogue")
        if kind == "dialogue" and text_key(dialogue) not in drawn:
            parts["train"].append(dialogue)
            continue
        parts["dev"].append(dialogue)
        kept.update(own[:1])
        if own and kept[own[0]] <= EACH_ANSWER:
            parts[kind].append(dialogue)
    leaks = {
        finding.dialogue for finding in overlaps(holding(corpus, parts["train"]), holding(corpus, parts["dev"]))
    }
    parts["train"] = [dialogue for dialogue in parts["train"] if dialogue.id not in leaks]
    for name, dialogues in parts.items():
        reparley.write(holding(corpus, dialogues), Path(output, name), force=True)
        print(f"{name}: {len(dialogues):,} instances, {sum(map(bool, map(answers, dialogues))):,} seek knowledge")


if __name__ == "__main__":
    main(*sys.argv[1:])
