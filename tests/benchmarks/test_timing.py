"""The timing command runs and rewrites its tables. Nothing here depends on how long anything takes."""

import json
import subprocess
import sys
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import pytest

import reparley
from benchmarks.common.markdown import cell
from benchmarks.timing import metrics, plain_scores, tasks
from benchmarks.timing.results import replaced
from benchmarks.timing.sections import SECTIONS
from reparley.demo.corpus import demo_corpus
from reparley.formats.registry import FORMATS
from reparley.methods import REGISTRY as METHODS
from reparley.tasks import REGISTRY as TASKS

ROOT = Path(__file__).parents[2]
TABLES = {table.name: table for tables in SECTIONS.values() for table in tables}


@pytest.fixture
def data(tmp_path):
    (folder := tmp_path / "data/sgd").mkdir(parents=True)
    corpus = demo_corpus()
    reparley.write(reparley.Corpus.of(list(corpus)[:3], corpus.schema), folder / "train", "sgd")
    return folder.parent


@pytest.fixture
def run(data, tmp_path):
    def command(*arguments):
        given = [data, *arguments, "--quick", "--results", tmp_path / "results", "--page", tmp_path / "page.md"]
        return subprocess.run(
            [sys.executable, "-m", "benchmarks", *given], cwd=ROOT, capture_output=True, text=True
        )

    return command


def test_every_method_format_and_task_has_a_case():
    assert {*TABLES["methods"].cases, *TABLES["neural"].cases} == set(METHODS)
    assert set(TABLES["formats"].cases) == set(TABLES["job-by-format"].cases) == set(FORMATS)
    assert set(metrics.WORKLOADS) == set(tasks.WORKLOADS) == set(TASKS) <= set(dir(plain_scores))


@pytest.mark.parametrize("name", TABLES)
def test_the_page_has_a_place_for_each_table(name):
    page = (ROOT / "docs/benchmarks.md").read_text("utf-8")
    assert "a new table" in replaced(page, name, "a new table")


def test_cases_are_measured_once_and_only_whole_tables_are_written(run, tmp_path):
    untouched = "<!-- metrics -->\nold\n<!-- /metrics -->\nAfter.\n"
    (page := tmp_path / "page.md").write_text(f"Before.\n<!-- formats -->\nold\n<!-- /formats -->\n{untouched}")
    done = run("formats", "metrics", "--only", "sgd,state", "--write")
    assert (done.returncode, page.read_text().count("old")) == (0, 2), done.stderr
    assert "| `state` | 3 / 3 |" in done.stdout

    saved = tmp_path / "results/quick/formats"
    for format in FORMATS:
        (saved / f"{format}.json").write_bytes((saved / "sgd.json").read_bytes())
    done = run("formats", "metrics", "--write")
    assert (done.returncode, "CPU seconds" in done.stderr) == (1, False)
    assert "metrics, nlu: not measured" in done.stderr
    text = page.read_text()
    assert text.startswith("Before.\n<!-- formats -->\n| Format |")
    assert text.count("| `sgd` | SGD train |") == len(FORMATS)
    assert "\nQuick size, on one core of " in text
    assert text.endswith(untouched)


def test_results_of_other_code_are_measured_again(run, tmp_path):
    assert "| `sequential` | 3 / 3 |" in run("methods", "--only", "sequential").stdout
    saved = json.loads((file := tmp_path / "results/quick/methods/sequential.json").read_text())
    saved["stamp"][2] = "another digest"
    file.write_text(json.dumps(saved))
    assert "CPU seconds" in run("methods", "--only", "sequential").stderr


def test_the_script_around_fast_aug_keeps_its_spans(data, tmp_path, monkeypatch):
    def deleter(rate):
        return SimpleNamespace(augment=lambda text: text.partition(" ")[2])

    monkeypatch.setitem(sys.modules, "fast_aug.text", SimpleNamespace(WordsRandomDeleteAugmenter=deleter))
    run_path(str(ROOT / "benchmarks/peers/sgd_job.py"))["main"](data / "sgd/train", tmp_path / "out", 1)
    made = list(reparley.read(tmp_path / "out"))
    assert len(made) == 6
    for source, copy in zip(made[::2], made[1::2], strict=True):
        assert source.turns != copy.turns
        before, after = ([t.text[s.start : s.end] for t in d.turns for s in t.spans] for d in (source, copy))
        assert before == after


@pytest.mark.parametrize(
    ("value", "shown"),
    [(12345, "12,345"), (12345.6, "12,300"), (99.97, "100"), (1.234, "1.23"), (0.0123, "0.012"), (None, "")],
)
def test_a_measurement_is_shown_to_three_digits(value, shown):
    assert cell(value) == shown
