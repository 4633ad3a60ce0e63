import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import reparley
from chats import call, chat, save, user
from reparley.cli.commands import app
from reparley.demo.corpus import demo_corpus
from reparley.methods import REGISTRY
from reparley.pipeline.copier import Copier
from reparley.report.accounts import remarks

COMMAND = [sys.executable, "-m", "reparley"]


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    """The demo corpus in `in/`, in an empty working folder. Gives the file of its dialogues."""
    monkeypatch.chdir(tmp_path)
    reparley.write(demo_corpus(), "in")
    return next(Path("in").glob("dialogues*"))


def damage(file, change):
    dialogues = json.loads(file.read_text("utf-8"))
    change(dialogues[0]["turns"][0]["frames"][0])
    file.write_text(json.dumps(dialogues))


def test_augment_writes_right_dialogues_and_one_json_object():
    result = run("augment in -o out --copies 2 --json")
    counts = json.loads(result.stdout)
    assert result.exit_code == 0
    assert counts["new"] == counts["requested"] == 2 * counts["read"] == 2 * len(list(demo_corpus()))
    assert isinstance(counts["rejected"], dict)
    assert f"made {counts['new']}" in result.stderr
    checked = run("check out --json")
    assert checked.exit_code == 0
    assert json.loads(checked.stdout) | {"turns": 0} == {"dialogues": 3 * counts["read"], "turns": 0, "faults": []}


def test_options_reach_the_run():
    Path("recipe.yaml").write_text("version: 1\nmethods: {drop: {rate: 0.9}, values: }")
    line = (
        "augment in -o out.jsonl --from sgd --to reparley --recipe recipe.yaml --only drop --seed 5 --no-originals"
    )
    assert run(line).stdout == ""
    expected = reparley.augment("in", recipe="recipe.yaml", only="drop", seed=5, originals=False)
    assert list(reparley.read("out.jsonl")) == list(expected)


def test_your_own_values_appear():
    Path("values.json").write_text('{"city": ["Ulverston"]}')
    said = run("augment in -o out --values values.json").stderr
    having = sum(any("ulverston" in turn.text.lower() for turn in d.turns) for d in reparley.read("out"))
    assert having > 20
    assert f"Copies with one of your values: {having} of {4 * len(list(demo_corpus()))} " in said


def test_values_that_no_copy_could_take_are_not_passed_over_in_silence():
    asked = user("Where is my blue shirt? The order is 55123.")
    save(Path("a.jsonl"), chat(asked, call("order", {"id": "55123"}, {"product_name": "Classic Cotton Shirt"})))
    Path("values.csv").write_text("product_name\nAlpine Tent\n")
    said = run("augment a.jsonl -o b.jsonl --values values.csv").stderr
    assert "Alpine" not in Path("b.jsonl").read_text()
    assert "Copies with one of your values: 0 of 4 looked at\n  A value is not replaced where" in said


def test_the_output_is_the_same_in_every_process(monkeypatch):
    for salt in "12":
        monkeypatch.setenv("PYTHONHASHSEED", salt)
        subprocess.run([*COMMAND, "augment", "in", "-o", f"{salt}.json"], check=True, capture_output=True)
    assert Path("1.json").read_bytes() == Path("2.json").read_bytes()


def test_check_lists_faults_and_exits_with_1(corpus):
    damage(corpus, lambda frame: frame["slots"][0].update(exclusive_end=999))
    result = run("check in")
    assert result.exit_code == 1
    assert f"{corpus}: dialogue restaurants_01, turn 0: span-out-of-range: " in result.stdout
    assert json.loads(run("check in --json").stdout)["faults"][0].keys() >= {"dialogue", "turn", "kind", "message"}


def test_convert_there_and_back(corpus):
    assert run("convert in -o one.jsonl --to reparley").exit_code == 0
    assert run("convert one.jsonl -o back --to sgd").exit_code == 0
    assert list(reparley.read("back")) == list(reparley.read("in"))


def test_demo_is_repeatable_with_force_only():
    result = run("demo")
    assert result.exit_code == 0
    assert "model-written" in result.stderr
    assert "no faults" in result.stderr
    assert "by values" in result.stdout
    assert [run("demo").exit_code, run("demo --force").exit_code] == [2, 0]


def test_methods_and_version():
    assert [method["name"] for method in json.loads(run("methods --json").stdout)["methods"]] == list(REGISTRY)
    lines = {line.split()[0]: line for line in run("methods").stdout.splitlines()}
    assert lines["drop"] == "drop (noise)"
    assert all("reparley[spacy]" in lines[name] for name in ("crop", "rotate"))
    assert "WordNet" in lines["synonyms"]
    assert run("--version").stdout == f"reparley {reparley.__version__}\n"


BAD_FILES = {
    "broken JSON": (lambda file: file.write_bytes(file.read_bytes()[:5000]), "line"),
    "empty file": (lambda file: file.write_text(""), "empty"),
    "missing schema": (lambda file: file.with_name("schema.json").unlink(), "schema.json"),
    "span out of range": (
        lambda file: damage(file, lambda frame: frame["slots"][0].update(exclusive_end=999)),
        "dialogue restaurants_01, turn 0: the span",
    ),
    "unknown slot": (
        lambda file: damage(file, lambda frame: frame["state"]["slot_values"].update(cty=["Portland"])),
        "dialogue restaurants_01, turn 0: unknown slot",
    ),
    "missing input": (lambda file: shutil.rmtree(file.parent), "no such"),
}


def assert_refused(line, message):
    before, result = files(), run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: ")
    assert result.stderr.count("\n") == 1
    assert message in result.stderr
    assert files() == before


@pytest.mark.parametrize(("spoil", "message"), BAD_FILES.values(), ids=BAD_FILES)
def test_bad_input_gets_one_message_and_writes_nothing(corpus, spoil, message):
    spoil(corpus)
    assert_refused("augment in -o out --json", message)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("augment in -o out --only dorp", "did you mean 'drop'"),
        ("augment in -o out --recipe nueral", "did you mean 'neural'"),
        ("augment in -o out --copies 0", "--copies"),
        ("augment in -o out --to sdg", "did you mean 'sgd'"),
        ("augment inn -o out", "inn: no such file or folder; did you mean 'in'?"),
        ("augment in -o out --to SGD", "unknown format 'SGD'; did you mean 'sgd'?"),
        ("augment in -o out --recipe absent.yaml", "absent.yaml: no such file"),
        ("augment in -o out --values recipe.yaml --only drop", "leaves out"),
        ("augment in -o taken.json", "--force"),
        ("augment in -o in --force", "input"),
        ("augment in -o recipe.yaml --recipe recipe.yaml --force", "is an input"),
        ("augment in -o taken.json/out", "cannot be written"),
        ("convert in -o taken.json --to sgd", "--force"),
        ("check in --from multiwos", "did you mean 'multiwoz'"),
        ("check in --fix", "go together"),
        ("check in --fix -o in --force", "is an input"),
        ("augment in -o out --holdout 20", "between 0 and 1"),
        ("augment in -o out --test-output test", "only --holdout"),
        ("augment in -o out --report out/run.html", "inside, the other output"),
        ("show in --id restaurant_01", "did you mean 'restaurants_01'"),
    ],
)
def test_bad_usage_gets_one_message_and_writes_nothing(line, message):
    Path("taken.json").write_text("mine")
    Path("recipe.yaml").write_text("version: 1\nmethods: {drop: }")
    assert_refused(line, message)


def test_an_existing_output_is_refused_before_any_work(monkeypatch):
    monkeypatch.delattr("reparley.pipeline.run.survey")
    Path("taken.json").write_text("mine")
    assert_refused("augment in -o taken.json", "already exists")


def test_running_out_of_memory_gets_a_message(monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(Copier, "copy", exhaust)
    assert_refused("augment in -o out", "out of memory")


def test_ctrl_c_leaves_nothing_behind(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Copier, "copy", interrupt)
    before, result = files(), run("augment in -o out")
    assert (result.exit_code, result.stderr) == (130, "Interrupted.\n")
    assert files() == before


def test_holdout_and_report():
    result = run("augment in -o out --only values --holdout 0.25 --report run.html --json")
    counts = json.loads(result.stdout)
    assert counts["read"] + counts["test"] == len(list(demo_corpus()))
    assert f"{counts['test']} dialogues for testing, untouched, in out-test" in result.stderr
    assert "Self-BLEU" in Path("run.html").read_text("utf-8")
    assert run("check out --against out-test").exit_code == 0
    assert run("check in --against out-test").stdout.count("has the same text") == counts["test"]
    assert run("show out -o page.html --id hotels_01").stderr == "Wrote the page to page.html.\n"


def test_fix_mends_a_copy(corpus):
    clean = list(reparley.read("in"))
    damage(corpus, lambda frame: frame["slots"][0].update(exclusive_end=999))
    result = run("check in --fix -o mended")
    assert (result.exit_code, run("check in").exit_code) == (0, 1)
    assert result.stdout.startswith(f"repaired: {corpus}: dialogue restaurants_01, turn 0: span-out-of-range")
    assert list(reparley.read("mended")) == clean
    assert len(json.loads(run("check in --fix -o mended --force --json").stdout)["repairs"]) == 1


def test_the_summary_says_what_was_left_alone_and_what_would_give_more():
    rows = "text,intent\nJe voudrais une table pour ce soir à côté,book\nHello,greet\nGoodbye,bye\n"
    Path("a.csv").write_text(rows, "cp1252")
    said = run("augment a.csv -o b.csv --encoding cp1252 --only values,drop").stderr
    assert "not in English, which the English-only methods left alone: 1" in said
    assert "2 of the dialogues that fell short have no slot value to replace; --recipe neural" in said


def test_a_shortfall_names_its_dialogues_and_the_copies_that_make_it_up():
    rows = [f"{verb} to [Boston](city),travel" for verb in ("fly", "drive", "walk", "sail", "ride", "cycle")]
    Path("few.csv").write_text("\n".join(["text,intent", "howdy,greet", *rows]))
    said = run("augment few.csv -o out.csv --only values --copies 9").stderr
    assert 'Dialogues with too few copies: 1, such as "howdy"' in said
    assert "For 63 copies or more, try --copies 11:" in said
    assert json.loads(run("augment few.csv -o more.csv --only values --copies 11 --json").stdout)["new"] >= 63


def test_a_method_that_the_guard_refuses_is_shown_a_draw():
    class Stutter(reparley.WordMethod, frozen=True, kw_only=True):
        name = "stutter"

        def edit(self, wording, rng):
            return [reparley.Edit(word.start, word.start, f"{word.text[0]}-") for word in wording.free]

    turn = reparley.Turn("user", "cancel the class", intent="cancel")
    said = list(remarks(reparley.augment([reparley.Dialogue("1", (turn,))], recipe=[Stutter()]).summary))
    assert 'Refused from `stutter` as new meaning, for example: "cancel the class" to "cancel t-the class"' in said
    assert not [line for line in said if "--copies" in line]
