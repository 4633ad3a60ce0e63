import csv
import dataclasses
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from builders import spanned
from reparley import Corpus, ReparleyError, read, to_dicts, write
from reparley.dialogue.corpus import Part
from reparley.dialogue.model import Dialogue
from reparley.formats.utterances import marks
from reparley.tasks.nlu import TASK
from reparley.tasks.nlu.decoding import best_spans
from reparley.tasks.predicting import predict
from reparley.tasks.scoring import score
from reparley.tasks.trained import load
from reparley.tasks.training import train
from tiny_trainees import CITIES, DAYS, save_bert, toy_corpus

pytest.importorskip("transformers")

QUICK = {"steps": 120, "rate": 3e-3, "head_rate": 1e-2}


def lone(*examples):
    return [Dialogue(str(n), (marks.read(text, intent),)) for n, (text, intent) in enumerate(examples)]


def trips(cities=CITIES):
    going = [(f"I need a coach to [{city}](city), please", "travel") for city in cities]
    leaving = [(f"I will leave on [{day}](day)", "leave") for day in DAYS]
    return lone(*going, *leaving, ("thank you", "thank"), ("good, thank you", "thank"))


@pytest.fixture(scope="module")
def fit(tiny_bert):
    def fit(corpus, changes=None, **options):
        return train("nlu", corpus, settings={"base": tiny_bert, **QUICK, **(changes or {})}, **options)

    return fit


@pytest.fixture(scope="module")
def model(fit):
    return fit(trips())


def mislabelled(dialogues):
    return [replace(d, turns=(replace(d.turns[0], intent="thank", spans=()),)) for d in dialogues]


def test_it_learns_intents_and_exact_spans(model):
    scores = score("nlu", trips(), model.predict(trips()))
    assert (scores["intent_accuracy"], scores["slot_f1"]) == (1, 1)
    (found,) = model.predict({"text": "  I need a  coach to Oslo, please"})
    assert [(span.start, span.end, span.slot) for span in found.turns[0].spans] == [(21, 25, "city")]


def test_a_blind_corpus_scores_nothing():
    scores = score("nlu", trips(), [TASK.blind(dialogue) for dialogue in trips()])
    assert (scores["intent_accuracy"], scores["slot_f1"]) == (0, 0)


@pytest.mark.parametrize(
    ("to", "name"),
    [
        ("rasa", "a.yml"),
        ("bio", "a"),
        ("conll", "a.conll"),
        ("table", "a.csv"),
        ("table", "a.xlsx"),
        (None, "a.jsonl"),
    ],
)
def test_a_file_of_predictions_has_the_models_labels_and_pairs_with_the_gold(model, tmp_path, to, name):
    gold, wrong, predicted = (tmp_path / f"{role}-{name}" for role in ("gold", "wrong", "predicted"))
    write(trips(), gold, to)
    write(mislabelled(reversed(trips())), wrong, to)
    write(predict(model, wrong), predicted)
    assert read(predicted).format == read(gold).format
    assert score("nlu", gold, wrong)["slot_f1"] == 0
    assert score("nlu", gold, predicted)["utterance_accuracy"] == 1


def test_a_prediction_that_is_missing_or_spare_is_named():
    with pytest.raises(ReparleyError, match=r"dialogue 0 \(.I need a coach to Oslo.*: there is no prediction"):
        score("nlu", trips(), trips()[1:])
    with pytest.raises(ReparleyError, match=r"dialogue 0 .*: the gold dialogues lack it"):
        score("nlu", trips()[1:], trips())


def test_a_table_keeps_its_other_columns(model, tmp_path):
    (tmp_path / "in.csv").write_text("text,intent,owner\nI will leave on Friday,thank,Ann\n")
    write(predict(model, tmp_path / "in.csv"), tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows[1] == ["I will leave on [Friday](day)", "leave", "Ann"]


def test_a_span_never_cuts_a_token_of_the_file(model, tmp_path):
    (tmp_path / "in").mkdir()
    for name, line in (("seq.in", "I need a coach to Oslo, please"), ("seq.out", "O " * 7), ("label", "thank")):
        (tmp_path / "in" / name).write_text(line)
    (tmp_path / "in.conll").write_text("".join(f"{w}\tO\n" for w in "I need a coach to Oslo, please".split()))
    for name in ("in", "in.conll"):
        (found,) = predict(model, tmp_path / name)
        assert spanned(found.turns[0]) in ([], ["Oslo,"])


def test_dicts_come_back_with_the_prediction_in_place_of_their_labels(model):
    rows = [{"text": "I will leave on Friday", "label": "thank", "owner": "Ann"}, {"text": "thank you"}]
    first, second = to_dicts(model.predict(rows))
    assert (first["label"], first["owner"], second["intent"]) == ("leave", "Ann", "thank")
    assert first["entities"] == [{"start": 16, "end": 22, "entity": "day", "value": "Friday"}]


def test_roles_groups_synonyms_and_multi_intents_are_written_as_rasa_writes_them(fit, tmp_path):
    marked = '[%s]{"entity": "city", "role": "from"} to [%s]{"entity": "city", "role": "to", "group": "1"}'
    lines = ["nlu:", "- intent: travel+thank", "  examples: |"]
    lines += [f"    - thank you {marked % pair}" for pair in product(CITIES[:3], CITIES[3:6])]
    lines += ["- intent: leave", "  examples: |", "    - on [Monday](day:first)", "    - on [Friday](day)"]
    lines += ["- synonym: last", "  examples: |", "    - Friday"]
    (tmp_path / "nlu.yml").write_text("\n".join(lines) + "\n")
    trained = fit(tmp_path / "nlu.yml")
    write(
        trained.predict([{"text": t} for t in ("thank you Oslo to Rome", "on Monday", "on Friday")]),
        tmp_path / "out.yml",
        "rasa",
    )
    written = (tmp_path / "out.yml").read_text()
    assert f"intent: travel+thank\n  examples: |\n    - thank you {marked % ('Oslo', 'Rome')}" in written
    assert '[Monday]{"entity": "day", "value": "first"}' in written
    assert '[Friday]{"entity": "day", "value": "last"}' in written


def test_chinese_spans_land_on_characters(tmp_path):
    corpus = lone(*[(f"{verb}[{city}](city)吧", verb) for verb in "去看" for city in ("北京", "上海", "哈尔滨")])
    base = save_bert(tmp_path, "去看北京上海哈尔滨吧")
    trained = train("nlu", corpus, settings={"base": str(base), **QUICK})
    assert [spanned(d.turns[0]) for d in trained.predict(corpus)] == [["北京"], ["上海"], ["哈尔滨"]] * 2


@pytest.mark.parametrize(("kept", "metric"), [("intent", "intent_accuracy"), ("spans", "slot_f1")])
def test_one_kind_of_label_is_enough(fit, kept, metric):
    dropped = {"spans": ()} if kept == "intent" else {"intent": ""}
    corpus = [replace(d, turns=(replace(d.turns[0], **dropped),)) for d in trips()]
    trained = fit(corpus[::2], dev=corpus[1::2])
    assert TASK.scorer(Corpus.of(corpus)).metric == metric
    assert max(result for _, result in trained.card.dev_scores) > 0.8


def test_texts_without_labels_are_refused():
    with pytest.raises(ReparleyError, match="needs intents or slot spans"):
        train("nlu", [{"text": "hello"}])


def test_a_saved_model_learns_new_intents_and_slots_and_keeps_its_own(model, tmp_path):
    model.save(tmp_path / "first")
    assert list(load(tmp_path / "first").predict(trips())) == list(model.predict(trips()))
    new = lone(*[(f"which is [{city}](town)", "ask") for city in CITIES])
    barely = train("nlu", new, start=tmp_path / "first", settings={"steps": 1, "rate": 1e-9, "head_rate": 1e-9})
    assert score("nlu", trips(), barely.predict(trips()))["utterance_accuracy"] > 0.8
    further = train("nlu", new, start=tmp_path / "first", settings=QUICK)
    assert score("nlu", new, further.predict(new))["utterance_accuracy"] == 1


def test_empty_odd_and_very_long_texts_are_labelled(fit):
    trained = fit(trips(), {"tokens": 10})
    long = "I need a coach to Oslo, please " * 40
    *odd, found = trained.predict([{"text": text} for text in ("", " ", "\u200b", "[SEP] 😀", "x" * 90, long)])
    assert all(dialogue.turns[0].intent for dialogue in odd)
    assert spanned(found.turns[0]) == ["Oslo"] * 40


def test_shots_are_counted_by_intent():
    assert {TASK.kind(dialogue) for dialogue in trips()} == {"travel", "leave", "thank"}
    assert {TASK.kind(dialogue) for dialogue in toy_corpus(3)} == {""}


@pytest.mark.parametrize("to", ["sgd", "multiwoz", "convlab", "reparley"])
def test_dialogues_are_labelled_with_acts_and_written_back(fit, tmp_path, to):
    write(toy_corpus(12), tmp_path / "gold", to)
    write(fit(tmp_path / "gold").predict(tmp_path / "gold"), tmp_path / "predicted")
    scores = score("nlu", tmp_path / "gold", tmp_path / "predicted")
    assert scores["utterance_accuracy"] > 0.9
    assert set(scores["slots"]) == {"travel-city", "travel-day"}


@pytest.mark.parametrize(
    "path",
    [
        "sgd/dev",
        "multiwoz/MultiWOZ_2.2/dev",
        "formats/conll/xSID-0.7/zh.valid.conll",
        "formats/rasa/financial-demo",
    ],
)
def test_real_predictions_score_the_same_from_a_file(fit, corpora, tmp_path, path):
    whole = read(corpora / path)
    some = [Part("", list(islice(whole, 12)))]
    gold = dataclasses.replace(whole, parts=lambda: some)
    predicted = fit(gold, {"steps": 60}).predict(gold)
    write(predicted, tmp_path / "out")
    scores = score("nlu", gold, predicted)
    assert scores["intent_accuracy"] > 0.3
    assert score("nlu", gold, tmp_path / "out") == scores


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.lists(st.booleans(), max_size=4))
def test_decoding_finds_the_best_of_all_well_formed_sequences(seed, joined):
    scores = np.random.default_rng(seed).normal(size=(len(joined), 5)).astype(np.float32)

    def well_formed(tags):
        for at, (before, tag) in enumerate(zip((0, *tags), tags, strict=False)):
            inner = tag > 0 and tag % 2 == 0
            if (inner and before not in (tag - 1, tag)) or (at and joined[at] and not inner and (before or tag)):
                return False
        return True

    every = filter(well_formed, product(range(5), repeat=len(joined)))
    best = max(every, key=lambda tags: sum(row[tag] for row, tag in zip(scores, tags, strict=True)))
    found = [0] * len(joined)
    for first, last, slot in best_spans(scores, joined):
        found[first : last + 1] = [1 + 2 * slot, *[2 + 2 * slot] * (last - first)]
    assert tuple(found) == best


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "text\nI will leave on Friday\n"), ("a.conll", "I\tO\nwill\tO\nleave\tO\non\tO\nFriday\tO\n")],
)
def test_a_file_without_a_place_for_intents_gets_one(model, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert write(predict(model, tmp_path / name), tmp_path / f"out-{name}").dialogues == 1
    ((found,),) = (dialogue.turns for dialogue in read(tmp_path / f"out-{name}"))
    assert (found.intent, spanned(found)) == ("leave", ["Friday"])
