from hypothesis import given
from hypothesis import strategies as st

from reparley.backends.batching import map_batched


@given(st.lists(st.text(min_size=1, max_size=30)), st.integers(1, 60))
def test_batches_are_sorted_and_within_budget_and_outputs_keep_their_places(texts, tokens):
    batches = []

    def shout(batch):
        batches.append(batch)
        return [text + "!" for text in batch]

    assert map_batched(shout, texts, len, tokens) == [text + "!" for text in texts]
    assert [len(text) for batch in batches for text in batch] == sorted(map(len, texts))
    assert all(len(batch) == 1 or len(batch) * max(map(len, batch)) <= tokens for batch in batches)


def test_batches_are_filled():
    assert map_batched(lambda batch: [len(batch)] * len(batch), ["ab"] * 7, len, 6) == [3] * 6 + [1]
