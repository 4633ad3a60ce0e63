"""The knowledge task from the command line, and `chat`."""

import json
import shlex

import pytest
from typer.testing import CliRunner

import reparley
from reparley import Corpus, ReparleyError
from reparley.cli.commands import app
from reparley.studies.study_file import StudyFile
from tiny_models import save_judge
from tiny_trainees import toy_corpus
from toy_reviews import NAMES, hotel, toy_reviews


def run(line, typed=None):
    return CliRunner().invoke(app, shlex.split(line), input=typed, catch_exceptions=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """`train` and `test` as DSTC11's files. The second's knowledge has a hotel without reviews."""
    monkeypatch.chdir(tmp_path)
    test = toy_reviews(NAMES[5:7])
    reparley.write(toy_reviews(NAMES[:5]), "train", "dstc11")
    reparley.write(Corpus.of(test, knowledge=[*test.knowledge, hotel("Harlowe", reviewed=False)]), "test", "dstc11")


def test_predictions_are_a_submission_even_without_labels(responder, tmp_path):
    gold = (labels := tmp_path / "test/labels.json").read_text()
    labels.unlink()
    assert "no reviews of Harlowe House" in run(f"predict {responder} test -o entry.json").stderr
    labels.write_text(gold)
    assert json.loads((tmp_path / "entry.json").read_text()) == json.loads(gold)
    assert json.loads(run("score knowledge test entry.json --json").stdout)["bleu"] == pytest.approx(1)


def test_only_the_last_turn_of_a_prefix_is_predicted_in_any_format(responder):
    reparley.convert("test", "test.jsonl", "reparley")
    for source in ("test", "test.jsonl"):
        predicted = reparley.predict(responder, source, settings={"stages": "select"})
        assert reparley.score("knowledge", source, predicted)["detection_precision"] == pytest.approx(2 / 3)


def test_logs_alone_are_written_with_the_models_own_knowledge(responder, tmp_path):
    for name in ("labels", "knowledge"):
        (tmp_path / f"train/{name}.json").unlink()
    run(f"predict {responder} train -o out --stages detect,select")
    assert sum(bool(dialogue.turns[-1].citations) for dialogue in reparley.read("out")) == 30


def test_a_generator_alone_is_trained_with_a_development_set(tiny):
    reparley.train("knowledge", "train", "m", dev="test", settings=tiny | {"stages": "generate", "steps": 1})
    assert list(reparley.load("m").network.stages) == ["generate"]


def test_stages_are_trained_alone(tiny):
    done = run(f"train knowledge train -o m --stages detect --steps 2 --base {tiny['base']} --json")
    assert json.loads(done.stdout)["steps"] == 2
    assert list(reparley.load("m").network.stages) == ["detect"]


def test_chat_shows_the_snippets_behind_an_answer(responder):
    typed = "I need Alderwick House.\n\nIs the wifi good?\n/new\nIs the wifi good?\n"
    assert run(f"chat {responder}", typed).stdout.splitlines() == [
        "(That asks nothing of reviews or FAQs.)",
        "Guests mention the wifi.",
        "  [Alderwick House, review 0] The wifi was slow.",
        "  [Alderwick House, review 1] Fast wifi.",
        "Which place do you mean?",
    ]


@pytest.mark.parametrize(
    ("leaning", "said"), [(10, "Guests mention the bed."), (-10, "Here is what is written about that.")]
)
def test_chat_withholds_a_response_that_its_snippets_do_not_support(responder, tmp_path, leaning, said):
    judge = save_judge(tmp_path / "judge", leaning=leaning)
    talk = reparley.chat(responder, settings={"judge": judge, "support": 0.2})
    talk.say("I need Brampton House.")
    reply = talk.say("Is the bed good?")
    assert (reply.text, len(reply.sources)) == (said, 2)


def test_chat_takes_up_a_question_once_it_has_the_name(responder):
    talk = reparley.chat(responder, settings={"stages": "detect,select"})
    assert talk.say("Is the bed good?").sources == ()
    assert talk.say("I need Brampton House.").sources[0][1:] == ("Brampton House", "The bed was soft.")


def test_chat_answers_from_an_faq_what_the_detector_passes_over(responder):
    talk = reparley.chat(
        responder, settings={"stages": "detect,select", "detect_threshold": 1e5, "threshold": 1e5, "floor": 1e4}
    )
    assert talk.say("I need Brampton House.").text is None
    assert [source.citation.kind for source in talk.say("Can I park? Parking is free?").sources] == ["faq"]


def test_chat_takes_a_users_own_knowledge(responder):
    typed = "I need Glenrock House.\nIs the bed good?\nI need Harlowe House.\nIs the bed good?"
    done = run(f"chat {responder} --knowledge test/knowledge.json --stages detect,select --json", typed)
    _, found, _, lacking = map(json.loads, done.stdout.splitlines())
    assert [source["text"] for source in found["sources"]] == ["The bed was soft.", "We liked our bed."]
    assert lacking == {"text": "There are no reviews of Harlowe House yet.", "sources": []}
    assert "no reviews of Harlowe House" in done.stderr


def test_chat_refuses_a_model_that_cannot_answer(tiny_bert):
    tracker = reparley.train("state", toy_corpus(4), settings={"base": tiny_bert, "steps": 1})
    with pytest.raises(ReparleyError, match="a state model only labels dialogues"):
        reparley.chat(tracker)


def test_a_study_compares_the_measure_that_it_names_at_equal_updates(tiny, tmp_path):
    settings = {name: it for name, it in tiny.items() if name != "steps"} | {"min_steps": 30}
    arms = {"none": None, "copies": {"recipe": "default", "share": "100%", "settings": {"decoding": "contrastive"}}}
    design = {"version": 1, "task": "knowledge", "train": "train", "test": "test", "draws": 1, "arms": arms}
    (tmp_path / "s.yaml").write_text(json.dumps(design | {"settings": settings, "measure": "rouge_l"}, default=str))
    result = reparley.study("s.yaml", "out", workers=1)
    assert result.metric == "rouge_l"
    assert [row.result.steps for row in result.rows] == [90, 90]
    assert all(row.result.score == row.result.scores["rouge_l"] > 0.5 for row in result.rows)


def test_the_papers_study_has_its_configurations_and_grid():
    assert list(StudyFile("paper-knowledge").design.arms) == [f"M{number}" for number in range(1, 19)]
    _, *grid = StudyFile("paper-knowledge", "contrastive").design.arms.values()
    cases = [(arm.settings["alpha"], arm.settings["k"]) for arm in grid]
    assert cases == [(0.8, 4), (0.6, 5), (0.6, 4), (0.5, 4), (0.4, 4)]
