from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reparley import ReparleyError
from reparley.pipeline.recipe import load_recipe
from reparley.training.settings import Settings
from tiny_trainees import toy_corpus

torch = pytest.importorskip("torch")

from reparley.training import feed  # noqa: E402
from reparley.training.checkpoint import Checkpoint  # noqa: E402
from reparley.training.hardware import seeded  # noqa: E402
from reparley.training.learner import Learner  # noqa: E402
from reparley.training.loop import fit  # noqa: E402
from reparley.training.schedule import layer_shares, momentum, rate_share  # noqa: E402


class Line(Learner):
    """Learns y = 3x through dropout, so that its path depends on the random generator."""

    def __init__(self, **settings):
        super().__init__(Settings(rate=0.2, precision="fp32").changed(settings))
        with seeded(0):
            self.line = torch.nn.Linear(1, 1)

    def examples(self, dialogues):
        return [turn.text for dialogue in dialogues for turn in dialogue.turns if turn.speaker == "user"]

    def length(self, example):
        return len(example)

    def loss(self, batch):
        x = torch.nn.functional.dropout(torch.tensor(batch)[:, None], 0.2)
        return (self.line(x) - 3 * x).square().mean()


def numbers():
    return ([float(step % 5), -1.0, 2.0] for step in count())


def stop_at(last):
    def progress(done, _):
        if done == last:
            raise KeyboardInterrupt

    return progress


def test_it_learns_and_leaves_the_global_generator_alone():
    before, line = torch.random.get_rng_state(), Line()
    assert fit(line, numbers(), 150).step == 150
    assert line.line.weight.item() == pytest.approx(3, abs=0.05)
    assert torch.equal(torch.random.get_rng_state(), before)


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path):
    def run(line, **more):
        return fit(line, numbers(), 40, score=lambda: -abs(line.line.weight.item() - 1.5), **more)

    whole, checkpoint, settings = (
        Line(patience=9, slowdown=0.8),
        Checkpoint(tmp_path / "c", "same", 0),
        {"patience": 9, "slowdown": 0.8},
    )
    expected, updates = run(whole), []
    with pytest.raises(KeyboardInterrupt):
        run(Line(**settings), checkpoint=checkpoint, progress=stop_at(25))
    found = run(resumed := Line(**settings), checkpoint=checkpoint, progress=lambda done, _: updates.append(done))
    assert updates[0] == 26
    assert (found.scores, found.loss) == (expected.scores, expected.loss)
    assert torch.equal(resumed.line.weight, whole.line.weight)


@pytest.mark.parametrize("spoilt", ["other data", "cut short", "one bit", "other step"])
def test_a_foreign_or_damaged_checkpoint_starts_afresh(tmp_path, spoilt):
    file, updates = tmp_path / "c", []
    with pytest.raises(KeyboardInterrupt):
        fit(Line(), numbers(), 10, checkpoint=Checkpoint(file, "one", 0), progress=stop_at(5))
    whole = file.read_bytes()
    damaged = {
        "cut short": whole[:-9],
        "one bit": whole[:-1] + bytes([whole[-1] ^ 1]),
        "other step": whole.replace(b'":5,', b'":7,'),
    }
    file.write_bytes(damaged.get(spoilt, whole))
    again = Checkpoint(file, "one" if spoilt in damaged else "another", 0)
    fit(Line(), numbers(), 10, checkpoint=again, progress=lambda done, _: updates.append(done))
    assert updates == list(range(1, 11))


def test_it_stops_early_and_keeps_the_best_weights():
    line, weights, scores = Line(patience=2), [], iter([0.1, 0.5, 0.5, 0.4, 0.9])

    def score():
        weights.append(line.line.weight.item())
        return next(scores)

    history = fit(line, numbers(), 30, score=score)
    assert (history.step, history.best) == (12, (6, 0.5))
    assert line.line.weight.item() == weights[1] != weights[-1]


def test_divergence_is_an_error_and_not_a_model():
    with pytest.raises(ReparleyError, match="diverged at update 1"):
        fit(Line(), iter([[float("inf")] * 9]), 1)


@given(st.integers(1, 300), st.floats(0, 1), st.sampled_from(["linear", "constant", "one-cycle", "slanted"]))
def test_the_rate_rises_to_its_peak_and_then_falls(steps, warmup, schedule):
    shares = [rate_share(Settings(warmup=warmup, schedule=schedule), step, steps) for step in range(steps)]
    peak = shares.index(1)
    assert min(shares) > 0
    assert shares == sorted(shares[:peak]) + sorted(shares[peak:], reverse=True)


def test_one_cycle_is_pytorchs_in_rate_and_momentum():
    settings, steps = Settings(schedule="one-cycle", warmup=0.25, momentum=0.8), 400
    optimizer = torch.optim.AdamW(Line().parameters())
    theirs = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 1.0, steps, pct_start=0.25, base_momentum=0.7, max_momentum=0.8
    )
    for step in range(steps):
        (group,) = optimizer.param_groups
        assert rate_share(settings, step, steps) == pytest.approx(group["lr"], abs=0.01)
        assert momentum(settings, step, steps) == pytest.approx(group["betas"][0], abs=0.001)
        optimizer.step()
        theirs.step()


def test_the_slanted_triangle_ends_near_a_32nd_of_its_peak():
    shares = [rate_share(Settings(schedule="slanted"), step, 1000) for step in (0, 99, 550, 999)]
    assert shares == pytest.approx([1 / 32, 1, 33 / 64, 1 / 32], abs=0.01)


@given(st.integers(3, 200))
def test_each_cycle_has_its_own_peak(steps):
    settings = Settings(schedule="one-cycle", warmup=0.25).changed({"cycles": "1, 0.5,0.25"})
    shares = [rate_share(settings, step, steps) for step in range(steps)]
    thirds = [[share for step, share in enumerate(shares) if 3 * step // steps == third] for third in range(3)]
    assert [max(third) for third in thirds] == [1, 0.5, 0.25]


def test_discriminative_rates_grow_by_one_factor_from_the_embeddings_to_the_head():
    names = ["base.embeddings.word.weight", "base.encoder.layer.0.bias", "base.encoder.layer.1.bias", "head.bias"]
    assert list(layer_shares(Settings(lowest=0.001), names).values()) == pytest.approx([0.001, 0.01, 0.1, 1])
    assert set(layer_shares(Settings(), names).values()) == {1}


def test_lamb_steps_in_proportion_to_the_weight_and_resumes(tmp_path):
    line = Line(optimizer="lamb", rate=0.1, weight_decay=0)
    line.line.weight.data.fill_(-2.0)
    fit(line, numbers(), 1)
    assert line.line.weight.item() == pytest.approx(-1.8)
    unbroken, resumed = (Line(optimizer="lamb", schedule="one-cycle") for _ in range(2))
    checkpoint = Checkpoint(tmp_path / "saved", "same", seconds=0)
    fit(unbroken, numbers(), 12)
    with pytest.raises(KeyboardInterrupt):
        fit(Line(optimizer="lamb", schedule="one-cycle"), numbers(), 12, checkpoint=checkpoint, progress=stop_at(5))
    fit(resumed, numbers(), 12, checkpoint=checkpoint)
    assert torch.equal(resumed.line.weight, unbroken.line.weight)


def test_an_epoch_shows_each_example_once_in_full_batches_of_like_length():
    corpus, line = toy_corpus(16), Line(batch=8)
    batches = list(islice(feed.Feed(corpus, 0).batches(line), 6))
    assert sorted(text for batch in batches for text in batch) == sorted(line.examples(corpus))
    assert [len(batch) for batch in batches] == [8] * 6
    assert batches.count(["Thank you."] * 8) == 2


def test_a_corpus_larger_than_the_pool_is_seen_whole_in_each_epoch(monkeypatch):
    monkeypatch.setattr(feed, "POOL", 10)
    corpus, line = toy_corpus(16), Line(batch=4)
    seen = [text for batch in islice(feed.Feed(corpus, 0).batches(line), 24) for text in batch]
    assert sorted(seen) == sorted(line.examples(corpus) * 2)


def test_each_epoch_has_the_originals_and_fresh_copies():
    corpus = toy_corpus(6)
    fed = feed.Feed(corpus, 0, load_recipe("default")._replace(copies=2))
    first, second = ([dialogue.turns for dialogue in fed.epoch(n) if dialogue.origin] for n in (0, 1))
    assert [dialogue for dialogue in fed.epoch(1) if not dialogue.origin] == list(corpus)
    assert first == [dialogue.turns for dialogue in fed.epoch(0) if dialogue.origin]
    assert len(first) == 12
    assert not any(turns in second for turns in first)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"step": 5}, "did you mean 'steps'"),
        ({"rate": "fast"}, "rate=fast: expected float"),
        ({"batch": 0}, ">= 1"),
        ({"cycles": "1,half"}, "cycles=1,half: expected float"),
    ],
)
def test_a_wrong_setting_is_named(changes, complaint):
    with pytest.raises(ReparleyError, match=complaint):
        Settings().changed(changes)
