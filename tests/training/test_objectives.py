from collections import Counter
from itertools import groupby
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reparley.training.pretraining.objectives import (
    OBJECTIVES,
    UNSCORED,
    choose,
    corrupted,
    masked,
    mostly_mask,
    periodic,
)

SPECIAL, END, MASK = {0, 1, 2}, 1, 99
SENTINELS = range(200, 100, -1)

texts = st.lists(st.integers(0, 20), max_size=80)
marked = st.lists(st.tuples(st.integers(3, 20), st.booleans()), min_size=1).map(lambda p: [*zip(*p, strict=True)])
rngs = st.integers().map(Random)


@given(st.sampled_from(list(OBJECTIVES)), texts, rngs)
def test_special_tokens_are_never_chosen(objective, tokens, rng):
    chosen = choose(objective, tokens, SPECIAL, rng)
    assert SPECIAL.isdisjoint(token for token, hidden in zip(tokens, chosen, strict=True) if hidden)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_every_position_of_a_short_text_is_hidden_about_15_times_in_100(objective):
    rng = Random(0)
    draws = [choose(objective, [5] * 8, SPECIAL, rng) for _ in range(4000)]
    assert [sum(column) / 4000 for column in zip(*draws, strict=True)] == pytest.approx([0.15] * 8, abs=0.02)


@given(rngs)
def test_spans_have_one_size_and_one_period(rng):
    runs = [(hidden, len([*run])) for hidden, run in groupby(periodic(150, rng))][1:-1]
    (size,), (gap,) = ({length for hidden, length in runs if hidden == kind} for kind in (True, False))
    assert 1 <= size <= 5
    assert size + gap == round(size / 0.15)


@given(marked)
def test_bert_is_scored_on_the_hidden_tokens_alone(text):
    tokens, chosen = text
    source, target = masked(tokens, chosen, lambda _: MASK)
    assert [token == MASK for token in source] == [token != UNSCORED for token in target] == list(chosen)
    assert [b if a == MASK else a for a, b in zip(source, target, strict=True)] == list(tokens)


def test_a_chosen_token_is_mostly_masked():
    rng = Random(0)
    seen = Counter(mostly_mask(5, MASK, [7], rng) for _ in range(4000))
    assert {token: n / 4000 for token, n in seen.items()} == pytest.approx({MASK: 0.8, 7: 0.1, 5: 0.1}, abs=0.02)


@given(marked, st.integers(0, 100))
def test_t5s_target_restores_the_text(text, available):
    tokens, chosen = text
    source, (*target, end) = corrupted(tokens, chosen, SENTINELS[:available], END)
    runs = {}
    for token in target:
        if token in SENTINELS:
            run = runs[token] = []
        else:
            run.append(token)
    assert [piece for token in source for piece in runs.get(token, [token])] == list(tokens)
    assert [token for token in source if token in SENTINELS] == list(runs) == list(SENTINELS[: len(runs)])
    assert len(runs) == min(available, sum(hidden for hidden, _ in groupby(chosen)))
    assert end == END


def test_a_run_at_the_start_takes_the_first_sentinel():
    chosen = [True, True, False, True, False]
    assert corrupted([5, 6, 7, 8, END], chosen, SENTINELS, END) == ([200, 7, 199, END], [200, 5, 6, 199, 8, END])
