"""The commands that train, on tiny models."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import reparley
from made_up_results import made_up_study
from reparley.cli import progress
from reparley.cli.commands import app
from reparley.report.results import Tuning
from reparley.tasks import find_task
from tiny_trainees import toy_corpus


def run(line):
    return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    """`train.jsonl`, `dev.jsonl` and `test.jsonl`, in an empty working folder."""
    monkeypatch.chdir(tmp_path)
    dialogues = list(toy_corpus(70))
    for name, some in {"train": dialogues[:40], "dev": dialogues[40:50], "test": dialogues[50:]}.items():
        reparley.write(some, f"{name}.jsonl")


@pytest.fixture
def tiny(tiny_bert):
    return f"--base {tiny_bert} --set rate=3e-3 --set head-rate=1e-2"


@pytest.fixture
def calls(monkeypatch):
    """Puts a given result in place of a public function, and notes what it is called with."""

    def replace(name, result):
        seen = {}
        monkeypatch.setattr(reparley, name, lambda *given, **named: seen.update(named, given=given) or result)
        return seen

    return replace


def test_each_command_names_the_next_and_the_tracker_learns(tiny):
    trained = run(f"train state train.jsonl -o 'my model' {tiny} --steps 80 --dev dev.jsonl --set checks=2 --json")
    card, said = json.loads(trained.stdout), trained.stderr.splitlines()
    assert (card["steps"], card["settings"]["head_rate"], card["resumed_from"]) == (80, 0.01, 0)
    assert said[0].startswith("Trained the span model for state on 40 dialogues: 80 updates in ")
    assert "Best score on the development set" in trained.stderr
    predicted = run(said[-1].removeprefix("Next: reparley ").replace("TEST", "test.jsonl"))
    scoring = predicted.stderr.splitlines()[-1].removeprefix("To score them: reparley ")
    scores = json.loads(run(f"{scoring} --json").stdout)
    assert min(scores[name] for name in ("joint_goal_accuracy", "slot_accuracy", "slot_f1")) > 0.8
    assert run("predict 'my model' test.jsonl -o 'my model' --force").exit_code == 2


def test_score_prints_a_table_and_its_definition():
    result = run("score state test.jsonl test.jsonl --domain travel")
    head, overall, *_ = result.stdout.splitlines()
    assert head.split("  ")[-4:] == ["Joint goal accuracy", "Slot accuracy", "Slot F1", "Turns"]
    assert overall.split() == ["all", "100.0", "100.0", "100.0", "60"]
    assert "As TRADE defines them" in result.stdout
    assert "over 2 slots" in json.loads(run("score state test.jsonl test.jsonl --json").stdout)["definition"]


def test_score_leaves_out_what_a_corpus_has_no_labels_for():
    Path("a.csv").write_text("text,intent\nHello,greet\nGoodbye,bye\n")
    head = run("score nlu a.csv a.csv").stdout.splitlines()[0]
    assert "Intent accuracy" in head
    assert "Slot" not in head


def test_score_says_when_it_takes_a_part_of_the_gold():
    [first, *others] = reparley.to_dicts("test.jsonl")
    reparley.write([first | {"held_out": True}, *others], "mixed.jsonl")
    assert "Taking the test part" in run("score state mixed.jsonl mixed.jsonl").stderr
    assert run("score state test.jsonl test.jsonl").stderr == ""


def test_score_says_when_the_predictions_have_no_labels():
    reparley.write(map(find_task("state").blind, reparley.read("test.jsonl")), "bare.jsonl")
    assert "scores of predicting nothing" in run("score state test.jsonl bare.jsonl").stderr


def test_each_part_of_a_multiwoz_folder_is_used_for_its_purpose(tiny):
    def entry(number):
        asked = {"text": f"A room for {number} please."}
        return {"log": [asked, {"text": "Booked.", "metadata": {"hotel": {"book": {"people": str(number)}}}}]}

    Path("woz").mkdir()
    Path("woz/data.json").write_text(json.dumps({f"d{number}.json": entry(number) for number in range(1, 9)}))
    Path("woz/valListFile.txt").write_text("d1.json\n")
    Path("woz/testListFile.txt").write_text("d2.json\nd3.json\n")
    card = json.loads(run(f"train state woz --dev woz -o model {tiny} --steps 1 --json").stdout)
    assert (card["data"]["dialogues"], card["dev"]["dialogues"]) == (5, 1)
    assert run("predict model woz -o all --split all").stderr.startswith("Wrote 8 dialogues")
    assert json.loads(run("score state woz all --json").stdout)["turns"] == 2
    said = run("predict model woz -o part").stderr.splitlines()
    assert said[0].startswith("Taking the test part of woz")
    assert said[1].startswith("Wrote 2 dialogues")
    scoring = said[-1].removeprefix("To score them: reparley ")
    assert json.loads(run(f"{scoring} --json").stdout)["turns"] == 2


def test_predictions_are_not_lost_in_a_format_that_has_no_room_for_them(tiny):
    Path("chat.jsonl").write_text(json.dumps({"messages": [{"role": "user", "content": "To Oslo."}]}))
    run(f"train state train.jsonl -o model {tiny} --steps 1")
    refused = run("predict model chat.jsonl -o out.jsonl")
    assert (refused.exit_code, "--to reparley" in refused.stderr) == (2, True)
    assert run("predict model chat.jsonl -o out.jsonl --to reparley").stderr.count("\n") == 1
    assert reparley.predict("model", "chat.jsonl").format == "reparley"


def test_score_needs_no_torch():
    line = [sys.executable, "-X", "importtime", "-m", "reparley", "score", "state", "test.jsonl", "test.jsonl"]
    loaded = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "reparley.metrics.state" in loaded
    assert not {"torch", "numpy", "matplotlib"} & set(loaded.split())


def test_ctrl_c_says_how_to_resume_and_the_rerun_says_that_it_did(tiny, monkeypatch):
    from reparley.training import loop

    def interrupt(_, done, total):
        if done == 4:
            raise KeyboardInterrupt

    line = f"train state train.jsonl -o model {tiny} --steps 6 --recipe default --copies 1"
    with monkeypatch.context() as patch:
        patch.setattr(loop, "monotonic", iter(range(0, 10**6, 100)).__next__)  # so that every update is saved
        patch.setattr(progress.Meter, "__call__", interrupt)
        stopped = run(line)
    assert (stopped.exit_code, Path("model").exists()) == (130, False)
    assert stopped.stderr.startswith("Interrupted. The same command resumes")
    said = run(line).stderr
    assert "Resumed from the checkpoint at update 4." in said
    assert "1 new copy of each dialogue" in said


def test_pretrain_reads_plain_text_and_makes_a_base(tiny_bert):
    Path("chats.txt").write_text("I need a coach to the café.\nWhich day is good?\n" * 10, "cp1252")
    result = run(
        f"pretrain chats.txt --encoding cp1252 --domain-corpus dev.jsonl -o base --base {tiny_bert} --steps 2"
    )
    assert [line.split()[1] for line in result.stderr.splitlines()[:2]] == ["(domain-span)", "(task-span)"]
    assert result.stderr.endswith("--base base\n")
    assert run("train state train.jsonl -o model --base base --steps 1").exit_code == 0


def test_lift_prints_the_contracts_keys_and_writes_a_report(tiny):
    line = f"lift state train.jsonl --test test.jsonl --shots 3,6 --seeds 1 -o out {tiny} --steps 5 --workers 1"
    result = run(f"{line} --json")
    found = json.loads(result.stdout)
    assert found.keys() >= {"metric", "empty", "baseline", "augmented", "gain", "interval"}
    assert [point["dialogues"] for point in found["curve"]] == [3, 6]
    assert found["summary"] in Path("out/report.html").read_text("utf-8")
    assert result.stderr.endswith("out/report.html\n")


def test_demo_lift_writes_beside_a_plain_demo(tiny_bert, monkeypatch):
    from reparley.demo import lift

    monkeypatch.setattr(lift, "SETTINGS", {"base": tiny_bert, "steps": 2})
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    Path("reparley-demo/original").mkdir(parents=True)
    result = run("demo --lift")
    assert "The recipe shows no gain" in result.stdout
    assert "model-written" in result.stderr
    assert Path("reparley-demo/lift/report.html").is_file()
    assert run("demo --lift").exit_code == 2


def test_tune_passes_its_options_on(calls):
    recipe = {"methods": {"values": {}}}
    seen = calls("tune", Tuning(metric="m", recipe=recipe, improved=False, summary="No better.", candidates=7))
    result = run("tune state train.jsonl -o r.yaml --minutes 0.5 --neural --steps 9 --workers 2")
    assert (seen["minutes"], seen["neural"], seen["settings"], seen["workers"]) == (0.5, True, {"steps": 9}, 2)
    assert result.stdout.startswith("No better.\n  Tried 7 recipes")
    assert "train state train.jsonl --recipe r.yaml" in result.stderr


def test_study_passes_its_options_on(calls):
    seen = calls("study", made_up_study({"plain": {"10": 0.2}, "ours": {"10": 0.21}}))
    result = run("study paper-few-shot -o out --profile published --data corpora")
    assert (seen["given"], seen["profile"], seen["data"]) == (
        ("paper-few-shot", Path("out")),
        "published",
        Path("corpora"),
    )
    assert "no gain is shown" in result.stdout
    assert json.loads(run("study s.yaml -o out --json").stdout)["arms"] == ["plain", "ours"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train stat train.jsonl -o model", "did you mean 'state'"),
        ("train state train.jsonl -o model --set rate", "NAME=VALUE"),
        ("train state train.jsonl -o model --set rat=1", "did you mean 'rate'"),
        ("train state train.jsonl -o model --steps 0", "steps=0"),
        ("train state train.jsonl -o model --steps 5 --set steps=6", "given twice"),
        ("train state train.jsonl -o model --dev train.jsonl", "overlaps"),
        ("train state train.jsonl -o model --set context=txt", "choose from auto, acts, text, both"),
        ("train state train.jsonl -o model --model trad", "did you mean 'trade'"),
        ("study paper-fewshot --data . -o out", "did you mean 'paper-few-shot'"),
        ("study paper-few-shot --data . -o out --profile two-cores", "did you mean 'two-core'"),
        ("predict nowhere test.jsonl -o out", "nowhere: no such folder"),
        ("score state test.jsonl test.jsonl --split tset", "did you mean 'test'"),
        ("predict . test.jsonl -o out", "not a model"),
        ("score state test.jsonl dev.jsonl", "no prediction"),
        ("score state test.jsonl test.jsonl --domain travl", "did you mean 'travel'"),
        ("pretrain train.jsonl -o model --objective spam", "did you mean 'span'"),
        ("lift state train.jsonl -o out --shots 10,,20", "whole numbers"),
        ("lift state train.jsonl -o out --test train.jsonl", "overlaps"),
    ],
)
def test_bad_usage_gets_one_message_and_writes_nothing(line, message):
    pytest.importorskip("torch")
    before, result = set(Path().iterdir()), run(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize(
    "line",
    [
        "train state train.jsonl -o m",
        "pretrain train.jsonl -o m",
        "lift state train.jsonl -o out",
        "tune state train.jsonl -o r.yaml",
        "study paper-few-shot --data . -o out",
        "demo --lift",
    ],
)
def test_a_missing_extra_is_named(line, monkeypatch):
    monkeypatch.setattr("reparley.backends.extras.find_spec", lambda _: None)
    assert 'pip install ".[train]"' in run(line).stderr


def test_only_names_the_methods_of_a_training(tiny):
    card = json.loads(run(f"train state train.jsonl -o model {tiny} --steps 1 --only typos,drop --json").stdout)
    assert card["recipe"]["methods"] == {"typos": {}, "drop": {}}
    assert "did you mean 'typos'" in run("lift state train.jsonl -o lift --only typo").stderr


def test_a_share_may_be_in_percent():
    assert json.loads(run("augment train.jsonl -o more --holdout 25% --json").stdout)["test"] == 10
    assert "0.2 or 20%" in run("augment train.jsonl -o more --holdout some").stderr
