"""Results of `lift` and `study` with made-up scores, for testing how they are shown."""

from reparley.report.results import MEAN, Arm, Errors, Example, Lift, Point, Quoted, Row, Study

METRIC = "joint_goal_accuracy"


def scores(score, domains=("hotel", "train")):
    def means(shift):
        return {
            METRIC: score * shift,
            "slot_accuracy": 0.7 + score / 4,
            "slot_f1": score**0.5 * shift,
            "turns": 400,
        }

    slots = [f"{domain}-{slot}" for domain in domains for slot in ("day", "people", "name")]
    return means(1) | {
        "slot_count": 12,
        "domains": {domain: means(1.1 - at / 5) for at, domain in enumerate(domains)},
        "slots": {slot: {"f1": score**0.5 * (1 - at / 10), "gold": 90 - at} for at, slot in enumerate(slots)},
    }


def arm(score, domains=("hotel", "train"), text="Make it the day after, please."):
    example = Example("1_00007", 4, "Friday", "", text, "Is Thursday all right?")
    errors = (Errors(f"{domains[0]}-day", "missed", 40 * (1 - score), (example,)), Errors("x-name", "invented", 3))
    return Arm(score, (score - 0.02, score - 0.005, score + 0.025), scores(score, domains), errors, 600, 1, 95)


def compared(baseline, other):
    gain = other - baseline
    verdict = "gain" if gain > 0.05 else "harm" if gain < -0.05 else "no gain shown"
    return {"gain": gain, "interval": (gain - 0.05, gain + 0.05), "verdict": verdict}


def made_up_lift(sizes=((10, 0.16, 0.45),), **details):
    curve = tuple(
        Point(n, n, arm(plain, **details), arm(other, **details), **compared(plain, other), summary=f"Said of {n}.")
        for n, plain, other in sizes
    )
    _, plain, other = sizes[0]
    return Lift(
        metric=METRIC,
        empty=0.06,
        baseline=plain,
        augmented=other,
        **compared(plain, other),
        summary=curve[0].summary,
        task="state",
        model="span",
        settings={"steps": 600, "rate": 0.0002},
        recipe={"version": 1, "methods": {"values": {}, "drop": {"weight": 0.4}}},
        seeds=3,
        seed=0,
        test_dialogues=100,
        empty_scores=scores(0.06, details.get("domains", ("hotel", "train"))),
        curve=curve,
        notes=("The test set was split off.",),
    )


def made_up_study(arms, groups=("all",), quoted=()):
    """`arms` has each one's score by shots, the baseline first."""
    baseline = next(iter(arms.values()))
    names = [*groups, MEAN] if len(groups) > 1 else groups
    rows = [
        Row(
            group=group,
            shots=shots,
            dialogues=int(shots) if shots.isdecimal() else 27,
            arm=name,
            result=arm(by_shots[shots] + (0 if group == MEAN else (at - (len(groups) - 1) / 2) / 50)),
            **({} if by_shots is baseline else compared(baseline[shots], by_shots[shots])),
        )
        for at, group in enumerate(names)
        for shots in baseline
        for name, by_shots in arms.items()
        if shots in by_shots
    ]
    return Study(
        title="A study",
        description="What it is about.",
        profile="two-cores",
        task="state",
        metric=METRIC,
        draws=3,
        groups=tuple(groups),
        arms=tuple(arms),
        empty={name: scores(0.06) for name in names},
        rows=tuple(rows),
        quoted=tuple(Quoted(label, "Its table 2", figures, "10") for label, figures in quoted),
    )
