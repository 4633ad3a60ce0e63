import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builders import DOMAIN, dialogue, system, trip
from reparley import Span, Turn
from reparley.report.comparison import compare, differences
from reparley.report.diversity import combinations, measure, self_bleu

TEXT = st.text("ab 1:.é北😀", max_size=20)


def plain_bleu(words, references):
    def grams(text, n):
        return Counter(text[at : at + n] for at in range(len(text) - n + 1))

    logs = []
    for n in range(1, min(4, len(words)) + 1):
        hits = sum(
            min(count, max(grams(r, n)[gram] for r in references)) for gram, count in grams(words, n).items()
        )
        if n == 1 and not hits:
            return 0
        logs.append(math.log((hits or 0.1) / (len(words) - n + 1)))
    nearest = min(map(len, references), key=lambda size: (abs(size - len(words)), size))
    return math.exp(sum(logs) / len(logs)) * min(1, math.exp(1 - nearest / len(words)))


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=7).map(tuple), min_size=2, max_size=6))
def test_self_bleu_is_the_mean_bleu_against_the_others(texts):
    scores = [plain_bleu(text, texts[:at] + texts[at + 1 :]) for at, text in enumerate(texts)]
    assert self_bleu(texts) == pytest.approx(sum(scores) / len(scores))


def test_diversity_counts_what_the_copies_add():
    source, copy = dialogue("to [Oslo](city)", "at [noon](time)"), dialogue("to [Rome](city) at [noon](time)")
    found = measure([(source, [copy])], set(combinations(source)))
    assert found.ngrams == {1: (4, 5), 2: (2, 4), 3: (0, 2)}
    assert found.new_combinations == {frozenset({(DOMAIN, "city"), (DOMAIN, "time")}): 1}
    assert measure([(source, [source])], ()).version_bleu == 1


def test_differences_are_whole_words():
    assert differences("I want a big room.", "I wanted a room.") == ([(2, 6), (8, 12)], [(2, 8)])


@given(TEXT, TEXT, st.lists(st.tuples(st.integers(-2, 22), st.integers(-2, 22)), max_size=3))
def test_the_pieces_of_a_turn_are_its_text_whatever_its_spans(one, other, ranges):
    spans = tuple(Span(*at, "slot") for at in ranges)
    (row,) = compare(dialogue(Turn("user", one, spans)), dialogue(Turn("user", other, spans)))
    assert ["".join(piece.text for piece in cell.pieces) for cell in row[:2]] == [one, other]


def test_restructured_turns_are_paired_with_those_that_they_resemble():
    turns = trip("a", "Bergen").turns
    longer = dialogue("Hi!", system("Yes?"), turns[0], system("Anything else?"), turns[2])
    rows = compare(trip("a"), longer)
    assert [(bool(row.before), row.changed) for row in rows] == [(False, True)] * 2 + [(True, True)] * 2 + [
        (True, False)
    ]
