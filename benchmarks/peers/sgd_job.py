"""The script that a user would write around fast-aug: SGD's files in, and each dialogue with its copies out.

    python sgd_job.py INPUT OUTPUT COPIES

It deletes words between the spans of the user's turns, moves the spans, and checks nothing. It takes the
shortcuts that a careful user would: a copy shares all that it leaves alone, and a file is encoded in one call.
"""

import json
import shutil
import sys
from pathlib import Path

from fast_aug.text import WordsRandomDeleteAugmenter

delete = WordsRandomDeleteAugmenter(0.3).augment


def thinned(stretch):
    """The spaces at its ends stay, or a value would be glued to a word."""
    words = stretch.strip()
    return stretch.replace(words, delete(words).strip()) if " " in words else stretch


def edited(turn):
    old, text, at, moved = turn["utterance"], "", 0, {}
    for start, end in sorted({(s["start"], s["exclusive_end"]) for f in turn["frames"] for s in f["slots"]}):
        text += thinned(old[at:start])
        shift = len(text) - max(start, at)
        moved[start, end] = {"start": start + shift, "exclusive_end": end + shift}
        text, at = text + old[max(start, at) : end], max(end, at)
    frames = [
        frame | {"slots": [span | moved[span["start"], span["exclusive_end"]] for span in frame["slots"]]}
        for frame in turn["frames"]
    ]
    return turn | {"utterance": text + thinned(old[at:]), "frames": frames}


def main(source, output, copies):
    output.mkdir()
    shutil.copy(source / "schema.json", output)
    for file in sorted(source.glob("dialogues_*.json")):
        made = []
        for dialogue in json.loads(file.read_bytes()):
            made.append(dialogue)
            for number in range(1, copies + 1):
                turns = [edited(turn) if turn["speaker"] == "USER" else turn for turn in dialogue["turns"]]
                made.append(dialogue | {"dialogue_id": f"{dialogue['dialogue_id']}~{number}", "turns": turns})
        (output / file.name).write_text(json.dumps(made, separators=(",", ":")))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
