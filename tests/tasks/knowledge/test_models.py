"""Training and running the knowledge models, on tiny bases."""

from dataclasses import replace as changed

import pytest
from msgspec.structs import replace

import reparley
from reparley import Corpus, Dialogue, InputError, ReparleyError, Turn
from reparley.dialogue.model import Document
from toy_reviews import NAMES, about, exchange, hotel, opening, toy_reviews

torch = pytest.importorskip("torch")

TAUGHT, NEW = toy_reviews(NAMES[:5]), toy_reviews(NAMES[5:])
SELECTING = {"stages": "detect,select"}


def scores(model, corpus=NEW, **settings):
    return reparley.score("knowledge", corpus, reparley.predict(model, corpus, settings=settings))


def answer(model, subjects, name, question="Is the view good?", **settings):
    asked = Corpus.of([Dialogue("1", (*opening(name), Turn("user", question)))], knowledge=subjects)
    [predicted] = reparley.predict(model, asked, settings=settings)
    return predicted.turns[-1]


@pytest.mark.parametrize("decoding", ["consensus", "beam", "greedy", "sample", "contrastive"])
def test_new_entities_need_no_retraining(responder, decoding):
    found = scores(responder, decoding=decoding, temperature=0.1)
    assert (found["detection_f1"], found["selection_exact_match"], found["rouge_l"]) == (1, 1, 1)


def test_a_model_in_memory_answers_as_its_saved_copy_does(tiny, responder):
    trained = reparley.train("knowledge", TAUGHT, settings=tiny)
    assert list(trained.predict(NEW)) == list(reparley.predict(responder, NEW))
    assert trained.card.steps == 3 * tiny["steps"]


def test_stages_run_without_the_generator(responder):
    assert list(reparley.load(responder, SELECTING).network.stages) == ["detect", "select"]
    found = scores(responder, **SELECTING)
    assert (found["selection_f1"], found["rouge_l"]) == (1, 0)
    assert scores(responder, stages="select")["detection_precision"] == pytest.approx(1 / 3)


def test_a_stage_is_added_to_a_saved_model_and_the_others_stay(tiny, tmp_path):
    reparley.train("knowledge", TAUGHT, tmp_path / "a", settings=tiny | SELECTING)
    with pytest.raises(InputError, match=r"has no generate stage.*--start MODEL --stages generate"):
        reparley.load(tmp_path / "a", {"stages": "select,generate"})
    more = {name: it for name, it in tiny.items() if name != "base"} | {"stages": "generate"}
    reparley.train("knowledge", TAUGHT, tmp_path / "b", start=tmp_path / "a", settings=more)
    assert scores(tmp_path / "b")["rouge_l"] == 1
    weights = [(tmp_path / name / "stages/select/base/model.safetensors").read_bytes() for name in "ab"]
    assert weights[0] == weights[1]
    with pytest.raises(InputError, match=r"its generate stage is built on .* and keeps that base"):
        reparley.train("knowledge", TAUGHT, start=tmp_path / "b", settings={"generate_base": "other"})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stages": "selct"}, "did you mean 'select'"),
        ({"stages": "generate"}, "needs the snippets of a select stage"),
        ({"threshold": "tuned"}, "needs a model that was trained with that setting"),
        ({"rate": 1}, "the setting rate is fixed by training"),
        ({"decoding": "best"}, "choose from consensus, beam"),
    ],
)
def test_settings_that_cannot_be_run_are_refused(responder, settings, message):
    with pytest.raises(ReparleyError, match=message):
        scores(responder, **settings)


def test_an_interrupted_training_skips_its_finished_stages(tiny, tmp_path):
    def interrupt(done, _):
        if done > tiny["steps"] + 2:
            raise KeyboardInterrupt

    settings, seen = tiny | SELECTING, []
    with pytest.raises(KeyboardInterrupt):
        reparley.train("knowledge", TAUGHT, tmp_path / "m", settings=settings, progress=interrupt)
    reparley.train("knowledge", TAUGHT, tmp_path / "m", settings=settings, progress=lambda at, _: seen.append(at))
    assert seen == list(range(tiny["steps"] + 1, 2 * tiny["steps"] + 1))
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    assert scores(tmp_path / "m")["selection_f1"] == 1
    reparley.train("knowledge", TAUGHT, tmp_path / "m", settings=settings | {"steps": 1}, force=True)


def test_a_precedent_gives_its_whole_set_and_a_new_review_is_judged_afresh(tiny):
    """One hotel's labels leave out a sentence that every other hotel's have."""
    name = NAMES[0]

    def odd(dialogue):
        *earlier, last = dialogue.turns
        short = last.citations == about(name, "view")
        return (
            replace(dialogue, turns=(*earlier, replace(last, citations=last.citations[:1]))) if short else dialogue
        )

    model = reparley.train("knowledge", TAUGHT.through(lambda some: map(odd, some)), settings=tiny | SELECTING)
    assert answer(model, TAUGHT.knowledge, name).citations == about(name, "view")[:1]
    assert answer(model, TAUGHT.knowledge, NAMES[1]).citations == about(NAMES[1], "view")
    grown = replace(hotel(name), documents=(*hotel(name).documents, Document("review", "9", {"0": "Lovely view."})))
    assert [cited.document for cited in answer(model, [grown, *TAUGHT.knowledge[1:]], name).citations] == ["0", "9"]


def test_nothing_is_made_up_where_nothing_is_selected(responder):
    subjects = [hotel("Farrowby", reviewed=False), hotel("Glenrock")]
    assert answer(responder, subjects, "Farrowby").text == "There are no reviews of Farrowby House yet."
    assert answer(responder, subjects, "Nowhere").text == "Which place do you mean?"
    silent = answer(responder, subjects, "Glenrock", threshold=1e5, floor=1e5)
    assert (silent.text, silent.citations) == ("I found nothing about that in the reviews of Glenrock House.", ())
    assert answer(responder, subjects[1:], "Nowhere").citations == about("Glenrock", "view")


def test_every_question_of_a_whole_conversation_is_answered(responder):
    name = NAMES[5]
    turns = (
        *opening(name),
        *exchange(name, "bed"),
        *exchange(name, "wifi"),
        Turn("user", "Thank you, that is all."),
    )
    whole = Corpus.of([Dialogue("whole", turns)], knowledge=NEW.knowledge)
    assert next(iter(reparley.predict(responder, whole))).turns == turns


def test_vectors_are_kept_on_disk_and_a_damaged_file_is_made_again(responder, tmp_path, monkeypatch):
    from reparley.tasks.knowledge.aspects import AspectSelector

    monkeypatch.setenv("REPARLEY_CACHE", str(tmp_path))
    encode, read = AspectSelector._encode, []
    monkeypatch.setattr(AspectSelector, "_encode", lambda self, texts: read.extend(texts) or encode(self, texts))

    def encodes_snippets():
        read.clear()
        assert scores(responder, **SELECTING)["selection_f1"] == 1
        return "Fast wifi." in read

    assert [encodes_snippets(), encodes_snippets()] == [True, False]
    for file in tmp_path.rglob("*.safetensors"):
        file.write_bytes(file.read_bytes()[:90])
    assert encodes_snippets()
    for file in tmp_path.rglob("*.safetensors"):
        file.write_bytes(file.read_bytes()[:-8] + bytes(8))
    assert encodes_snippets()


def test_the_cross_encoder_learns_and_tunes_its_threshold(tiny, tmp_path):
    taught, dev, test = (
        toy_reviews(names).where(lambda dialogue: "view" in dialogue.turns[-1].text)
        for names in (NAMES[:5], NAMES[5:6], NAMES[6:])
    )
    settings = tiny | {"stages": "select", "steps": 30, "dropout": 0, "checks": 2}
    reparley.train("knowledge", taught, tmp_path / "m", model="cross-encoder", settings=settings, dev=dev)
    assert reparley.load(tmp_path / "m").card.dev_scores == ((30, 1),)
    assert reparley.score("knowledge", test, reparley.predict(tmp_path / "m", test))["selection_recall"] == 1

    selector = reparley.load(tmp_path / "m").network.stages["select"]
    selector.scores = lambda asks: [
        torch.tensor([2.0 + (each in ask.cited) for each in ask.candidates]) for ask in asks
    ]
    selector.calibrate(dev)
    assert selector.labels.threshold == 2


def test_the_papers_architectures_train_and_answer(tiny, tmp_path):
    from transformers import AutoModel, AutoTokenizer, DebertaV2Config

    from tiny_models import save_seq2seq

    (tokenizer := AutoTokenizer.from_pretrained(tiny["base"])).save_pretrained(deberta := tmp_path / "deberta")
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    v3 = {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"], "share_att_key": True}
    config = DebertaV2Config(vocab_size=len(tokenizer), position_biased_input=False, **sizes, **v3)
    AutoModel.from_config(config).save_pretrained(deberta)
    bart = save_seq2seq(tmp_path / "bart", "bart", {"Is the view good": "Guests mention the view"})
    settings = {"base": deberta, "generate_base": bart, "steps": 2, "threshold": -1e5, "generate_tokens": 60}
    model = reparley.train(
        "knowledge", TAUGHT, model="cross-encoder", settings=settings | {"stages": "select,generate"}
    )
    reply = answer(model, NEW.knowledge, NAMES[5])
    assert len(reply.citations) == 9
    assert reply.text


def test_lift_compares_selection_and_trains_no_generator(tiny):
    recipe = {"version": 1, "methods": {"entities": {"find": ["knowledge"]}, "phrases": None}}
    settings = tiny | {"steps": 40}
    result = reparley.lift("knowledge", TAUGHT, NEW, seeds=1, recipe=recipe, copies=1, settings=settings, workers=1)
    assert (result.metric, result.empty, result.settings["stages"]) == ("selection_f1", 0, "detect,select")
    assert min(result.baseline, result.augmented) > 0.6  # selecting every snippet gives 0.36
    assert result.curve[0].augmented.copied > 0


def test_labels_that_have_slipped_are_refused(tiny):
    seeking = [dialogue for dialogue in toy_reviews(NAMES) if dialogue.turns[-1].citations]
    donors = seeking[:12] + seeking[18:] + seeking[12:18]
    slipped = [replace(d, turns=(*d.turns[:-1], other.turns[-1])) for d, other in zip(seeking, donors, strict=True)]
    with pytest.raises(InputError, match=f"instance {seeking[12].id}: logs and labels seem misaligned"):
        reparley.train("knowledge", Corpus.of(slipped, knowledge=list(map(hotel, NAMES))), settings=tiny)


def test_a_reference_to_no_snippet_is_named(tiny):
    with pytest.raises(InputError, match=r"Alderwick-0.*review 0 of hotel alderwick"):
        reparley.train("knowledge", changed(TAUGHT, knowledge=TAUGHT.knowledge[1:]), settings=tiny)
