"""Measures the default `quality` or `nugget` model against the BiLSTM and the best constants.

    python benchmarks/quality.py TASK SPLITS MODELS [--seeds 3] [--part test] [--bilstm NAME=VALUE ...]

SPLITS is what uss_split.py wrote. Models are kept in MODELS, and one that is there is not trained again. The
constants are fitted for each corpus and measure on its training part. Intervals are those of `lift`.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from statistics import fmean, quantiles

import reparley
from reparley import Dialogue
from reparley.cli.options import settings
from reparley.metrics.ranks import spearman, worst_tenth_found
from reparley.metrics.ratings import OVERALL, RatingScorer
from reparley.metrics.scales import ACTION, mean_rating
from reparley.report.tables import Table
from reparley.report.wording import measure
from reparley.studies.statistics import Counts, compare, score_of
from reparley.tasks import find_task

OURS = "quick"
Marks = dict[tuple[str, str], Counts]
"""One model's distance on each dialogue, by criterion and measure."""


def corpus_of(dialogue: Dialogue) -> str:
    return dialogue.id.partition("-")[0]


def marked(scorers: dict[str, RatingScorer], gold: list[Dialogue], found: Iterable[Dialogue], *row: str) -> Marks:
    marks: dict[tuple[str, str], dict[str, tuple[float, float]]] = {}
    for true, predicted in zip(gold, found, strict=True):
        for key, distance in scorers[corpus_of(true)].tally(true, predicted).items():
            if key[:2] == (row or ("all", "")) and key[2] in (OVERALL, ACTION) and key[3] != "dialogues":
                marks.setdefault((key[2], key[3]), {})[true.id] = distance, 1
    return dict(marks)


def table(results: dict[str, list[Marks]], criterion: str) -> Table:
    """Each row's means, and how far below them ours are. Rows of fewer seeds are paired with each of ours."""
    ours, rows = results[OURS], []
    keys = [key for key in ours[0] if key[0] == criterion]
    for name, draws in results.items():
        rows.append(row := [name])
        for key in keys:
            mean = fmean(score_of(draw[key]) for draw in draws)
            gain = compare([[(draws[at % len(draws)][key], own[key]) for at, own in enumerate(ours)]], -1)
            low, high = (bound / mean for bound in gain.interval)
            row += [f"{mean:.4f}", "" if name == OURS else f"{gain.mean / mean:.1%} ({low:.1%} to {high:.1%})"]
    return Table([criterion, *(cell for _, name in keys for cell in (measure(name), "Ours is lower by"))], rows)


def by_corpus(results: dict[str, list[Marks]], corpora: Iterable[str]) -> Table:
    def cell(draws: list[Marks], corpus: str) -> str:
        keys = [key for key in draws[0] if key[0] == OVERALL]
        own = ([d for draw in draws for id, (d, _) in draw[key].items() if id.startswith(corpus)] for key in keys)
        return " / ".join(f"{fmean(some):.4f}" for some in own)

    return Table(["", *corpora], [[name, *(cell(draws, c) for c in corpora)] for name, draws in results.items()])


def ordering(true: list[float], draws: list[list[float]]) -> Iterator[str]:
    """Spearman and the worst tenth found, as means over draws, with a bootstrap over dialogues."""
    rng, everyone = Random(0), range(len(true))
    samples = [everyone, *(rng.choices(everyone, k=len(true)) for _ in range(300))]
    for statistic in (spearman, worst_tenth_found):
        whole, *others = (
            fmean(statistic(Counter((true[at], draw[at]) for at in sample)) or 0 for draw in draws)
            for sample in samples
        )
        low, *_, high = quantiles(others, n=40)
        yield f"{whole:.2f} ({low:.2f} to {high:.2f})"


def support_table(gold: list[Dialogue], models: dict[str, list[Path]]) -> Table:
    """What `rank` gives a support team, beside what one rater's mark says of the other raters' mean."""
    true, rows = [mean_rating(*dialogue.ratings.values()) for dialogue in gold], []
    for name, folders in models.items():
        rated = [{one.id: one.rating for one in reparley.rank(folder, gold).dialogues} for folder in folders]
        rows.append([name, *ordering(true, [[some[dialogue.id] for dialogue in gold] for some in rated])])
    marks = [list(map(float, dialogue.extra["raters"].split(","))) for dialogue in gold]
    rows.append(["one rater, against the rest", *ordering([fmean(m[1:]) for m in marks], [[m[0] for m in marks]])])
    return Table(["", "Spearman", "Worst tenth found"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=("quality", "nugget"))
    parser.add_argument("splits", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("--seeds", type=int, default=3, help="of the quick model; the BiLSTM has one")
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--bilstm", nargs="*", default=[], help="its settings")
    given = parser.parse_args()
    train, dev, gold = (list(reparley.read(given.splits / part)) for part in ("train", "dev", given.part))

    def trained(model: str, seed: int, changes: dict[str, object]) -> Path:
        if not (folder := given.models / f"{given.task}-{model}-{seed}").exists():
            reparley.train(given.task, train, folder, model=model, settings=changes, dev=dev, seed=seed)
        return folder

    given.models.mkdir(parents=True, exist_ok=True)
    models = {
        "BiLSTM": [trained("bilstm", 0, {"decide": True, "patience": 10} | settings(None, None, given.bilstm))],
        OURS: [trained("quick", seed, {}) for seed in range(given.seeds)],
    }
    scorers = {}
    for corpus in dict.fromkeys(map(corpus_of, gold)):
        scorers[corpus] = find_task(given.task).scoring([d for d in gold if corpus_of(d) == corpus])
        scorers[corpus].fit_baselines([d for d in train if corpus_of(d) == corpus])
    results = {
        name.replace("_", " "): [marked(scorers, gold, gold, "baselines", name)]
        for name in ("uniform", "mean", "best_constant")
    }
    for name, model, decide in (
        ("BiLSTM", "BiLSTM", False),
        ("BiLSTM, decided", "BiLSTM", True),
        ("quick, undecided", OURS, False),
        (OURS, OURS, True),
    ):
        runs = (reparley.load(folder, {"decide": decide}).predict(gold) for folder in models[model])
        results[name] = [marked(scorers, gold, predicted) for predicted in runs]
    last = support_table(gold, models) if given.task == "quality" else table(results, ACTION)
    print(*(one.markdown() for one in (table(results, OVERALL), by_corpus(results, scorers), last)), sep="\n\n")


if __name__ == "__main__":
    main()
