import pytest

pytest.importorskip("ctranslate2")

from reparley import ReparleyError
from reparley.backends import entailment
from reparley.backends.memo import Memo
from tiny_models import save_judge

PAIRS = [("I want a table", "I need a table please"), ("yes", "no"), ("I need a table please", "I want a table")]


@pytest.mark.parametrize("architecture", ["roberta", "bert"])
@pytest.mark.usefixtures("either_arithmetic")
def test_it_agrees_with_transformers(tmp_path, tiny_masked_lm, architecture):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder = save_judge(tmp_path, architecture, leaning=0.0, spread=0.28)
    inputs = AutoTokenizer.from_pretrained(folder)(
        *map(list, zip(*PAIRS, strict=True)), padding=True, return_tensors="pt"
    )
    expected = AutoModelForSequenceClassification.from_pretrained(folder)(**inputs).logits.softmax(1)[:, 1].tolist()
    assert max(expected) - min(expected) > 0.12
    chances = entailment.load(str(folder)).chances([*PAIRS, ("yes " * 200, "yes")])
    assert chances == pytest.approx([*expected, 0], abs=0.03)


def test_other_models_are_refused(tmp_path, tiny_masked_lm):
    with pytest.raises(ReparleyError, match="not an entailment model: it lacks"):
        entailment.load(str(tiny_masked_lm))
    with pytest.raises(ReparleyError, match="its labels are contradiction, positive"):
        entailment.load(str(save_judge(tmp_path, label="positive")))


def test_a_memo_asks_once_and_forgets_when_full():
    asked = []
    memo = Memo(lambda batch: asked.append(batch) or [text.upper() for text in batch], size=2)
    assert [memo(list(texts)) for texts in ("aba", "bc", "a")] == [["A", "B", "A"], ["B", "C"], ["A"]]
    assert asked == [["a", "b"], ["c"], ["a"]]
