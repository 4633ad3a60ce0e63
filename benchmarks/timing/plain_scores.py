"""The baselines of `score`: the scripts that a user would write, from files to the headline measures.

They take the folders of the gold dialogues and of the predictions, check nothing, and break nothing down.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

Scores = dict[str, float]
"""Those measures that `score` defines alike, by its names for them."""


def state(gold: Path, predictions: Path) -> Scores:
    def states(folder: Path) -> Iterator[dict[tuple[str, str], list[str]]]:
        for dialogue in (one for file in sorted(folder.glob("dialogues_*.json")) for one in _json(file)):
            held = {}
            for turn in dialogue["turns"]:
                if turn["speaker"] == "USER":
                    held |= {frame["service"]: frame["state"]["slot_values"] for frame in turn["frames"]}
                    yield {(service, slot): forms for service in held for slot, forms in held[service].items()}

    joint, f1 = [], []
    for true, found in zip(states(gold), states(predictions), strict=True):
        right = sum(forms[0] in true.get(key, ()) for key, forms in found.items())
        joint.append(right == len(true) == len(found))
        f1.append(2 * right / (len(true) + len(found)) if true or found else 1)
    return {"joint_goal_accuracy": fmean(joint), "slot_f1": fmean(f1)}


def nlu(gold: Path, predictions: Path) -> Scores:
    from seqeval.metrics import f1_score

    tags, intents = (
        [[line.split() for line in _lines(folder / name)] for folder in (gold, predictions)]
        for name in ("seq.out", "label")
    )
    return {"slot_f1": f1_score(*tags), "intent_accuracy": fmean(map(list.__eq__, *intents))}


def knowledge(gold: Path, predictions: Path) -> Scores:
    from rouge_score.rouge_scorer import RougeScorer
    from sacrebleu import corpus_bleu

    pairs = list(zip(_json(gold / "labels.json"), _json(predictions / "labels.json"), strict=True))
    cited = [[{tuple(sorted(it.items())) for it in one.get("knowledge", ())} for one in pair] for pair in pairs]
    said = [(true["response"], found["response"]) for true, found in pairs if true["target"] and found["target"]]
    detection = 2 * len(said) / sum(one["target"] for pair in pairs for one in pair)
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    rouges = [scorer.score(*pair) for pair in said]
    references, responses = zip(*said, strict=True)
    return {
        "selection_f1": 2 * sum(len(a & b) for a, b in cited) / sum(len(a) + len(b) for a, b in cited),
        "bleu": detection * corpus_bleu(responses, [references]).score / 100,
        **{f"rouge_{n.lower()}": detection * fmean(one[f"rouge{n}"].fmeasure for one in rouges) for n in "12L"},
    }


def agent(gold: Path, predictions: Path) -> Scores:
    """BLEU alone, and against responses that are not delexicalised, so no measure is the same."""
    from sacrebleu import corpus_bleu

    references = [turn["text"] for one in _json(gold / "data.json").values() for turn in one["log"][1::2]]
    responses = [turn["response"] for turns in _json(predictions / "predictions.json").values() for turn in turns]
    corpus_bleu(responses, [references], lowercase=True, force=True)
    return {}


def quality(gold: Path, predictions: Path) -> Scores:
    import numpy as np

    true = np.array([dialogue[-1] for dialogue in _votes(gold)])
    found = np.array([[*one["quality"]["satisfaction"].values()] for one in _json(predictions / "dialeval.json")])
    errors = (found - true) ** 2 @ abs(np.subtract.outer(range(5), range(5)))
    divergence = sum((errors * (side > 0)).sum(1) / (side > 0).sum(1) for side in (true, found)) / 2
    nmd = abs((found - true).cumsum(1)).sum(1) / 4
    return {"mean_nmd": nmd.mean(), "mean_rsnod": np.sqrt(divergence / 4).mean()}


def nugget(gold: Path, predictions: Path) -> Scores:
    import numpy as np
    from scipy.spatial.distance import jensenshannon

    jsd, rnss = [], []
    for votes, one in zip(_votes(gold), _json(predictions / "dialeval.json"), strict=True):
        true = np.array(votes[:-1])
        found = np.array([[*turn.values()] for turn in one["turn_ratings"]["satisfaction"] if turn])
        jsd.append((jensenshannon(found, true, base=2, axis=1) ** 2).mean())
        rnss.append(np.sqrt(((found - true) ** 2).sum(1) / 2).mean())
    return {"jsd": fmean(jsd), "rnss": fmean(rnss)}


def _votes(folder: Path) -> Iterator[list[list[float]]]:
    """Of each dialogue of USS, the shares of the five ratings for each user turn, and last for the whole."""
    [file], shares = folder.glob("*.txt"), []
    for line in _lines(file):
        if line.startswith("USER"):
            _, text, _, ratings, *_ = line.split("\t")
            votes = ratings.split(",")
            shares.append([votes.count(label) / len(votes) for label in "12345"])
            if text == "OVERALL":
                yield shares
                shares = []


def _json(file: Path) -> Any:
    return json.loads(file.read_bytes())


def _lines(file: Path) -> list[str]:
    return file.read_text("utf-8").rstrip("\n").split("\n")
