import json

import pytest

pytest.importorskip("ctranslate2")

from builders import dialogue, spanned, texts
from reparley import ReparleyError, augment
from reparley.backends import seq2seq
from reparley.methods.back_translate import BackTranslate, Pivot
from tiny_models import SEQ2SEQ, save_judge, save_masked_lm, save_seq2seq

LESSONS = {"I need Boston": "Ich will Boston", "Ich will Boston": "I want Boston", "Thanks": "Danke"}

pytestmark = pytest.mark.usefixtures("tiny_masked_lm")  # for its temporary cache


@pytest.fixture(scope="module", params=SEQ2SEQ)
def checkpoint(request, tmp_path_factory):
    return save_seq2seq(tmp_path_factory.mktemp(request.param), request.param, LESSONS)


def test_int8_and_transformers_both_say_what_the_model_learnt(checkpoint):
    converted = seq2seq.load(str(checkpoint))
    assert isinstance(converted, seq2seq.Quantised)
    for model in (converted, seq2seq.Plain(checkpoint)):
        assert model.generate(list(LESSONS), 1) == [[text] for text in LESSONS.values()]
        assert model.generate(["Thanks"], 2)[0][0] == "Danke"
        assert model.generate(["I " * 300], 1) == [[]]


def test_a_round_trip_with_the_judge(checkpoint, tmp_path):
    pivot, judge = Pivot(str(checkpoint), str(checkpoint)), str(save_judge(tmp_path))
    method = BackTranslate(pivots=(pivot,), beams=1, judge=judge)
    [copy] = augment([dialogue("I need [Oslo](city)")], recipe=[method], copies=1, originals=False)
    assert (texts(copy), spanned(copy.turns[0])) == (("I want Oslo",), ["Oslo"])


def test_an_architecture_that_ctranslate2_lacks_runs_on_transformers(tmp_path, monkeypatch):
    monkeypatch.setattr(seq2seq, "ARCHITECTURES", frozenset())
    model = seq2seq.load(str(save_seq2seq(tmp_path, "t5", LESSONS)))
    assert model.instructed
    assert model.generate(["I need Boston"], 1) == [["Ich will Boston"]]


def test_a_model_of_another_kind_is_named(tmp_path):
    with pytest.raises(ReparleyError, match=f"{tmp_path.name}: cannot load the model"):
        seq2seq.load(str(save_masked_lm(tmp_path)))
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "t5", "num_layers": 1, "d_model": 8}))
    with pytest.raises(ReparleyError, match="not a sequence-to-sequence model"):
        seq2seq.load(str(tmp_path))
