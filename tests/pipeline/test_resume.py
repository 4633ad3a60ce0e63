"""A run that fails or is ended spoils nothing, and a rerun finishes it with the same output."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path
from time import sleep

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import reparley
from reparley import Corpus, InputError
from reparley.formats.api import reserve
from reparley.pipeline.identity import of_recipe
from reparley.pipeline.journal import Journal
from reparley.pipeline.recipe import load_recipe
from sharding import DEMO, SOME, contents, counting_sources

pytestmark = pytest.mark.usefixtures("small_shards")


class StopError(Exception):
    pass


def stopping(at):
    def progress(done, total):
        if done == at:
            raise StopError

    return progress


def interrupted(corpus, at=6, **options):
    with pytest.raises(StopError):
        reparley.save(reparley.augment(corpus, progress=stopping(at), **options), "out", "sgd")
    assert sorted(os.listdir()) == ["out.reparley-checkpoint"]  # noqa: PTH208


def test_a_rerun_takes_up_the_finished_shards(monkeypatch):
    interrupted(SOME)
    here, again = counting_sources(monkeypatch), reparley.augment(SOME)
    notes = reparley.save(again, "out", "sgd").written.notes
    assert len(here) == again.summary.read - 5
    assert "resumed from out.reparley-checkpoint, which held 5 finished shards" in notes
    reparley.save(whole := reparley.augment(SOME), "whole", "sgd")
    assert (contents("out"), again.summary) == (contents("whole"), whole.summary)
    assert sorted(path.name for path in Path().iterdir()) == ["out", "whole"]


def edited(corpus):
    *others, last = corpus
    turn = replace(last.turns[-1], text=last.turns[-1].text + " Bye.")
    return Corpus.of([*others, replace(last, turns=(*last.turns[:-1], turn))], corpus.schema)


@pytest.mark.parametrize(
    ("corpus", "options"),
    [
        (edited(SOME), {}),
        (SOME, {"seed": 1}),
        (SOME, {"copies": 3}),
        (SOME, {"only": "values,typos"}),
        (SOME, {"values": {"city": ["Oslo", "Bergen"]}}),
    ],
)
def test_a_rerun_notices_other_input_or_settings(corpus, options):
    interrupted(SOME, only="values")
    options = {"only": "values"} | options
    notes = reparley.save(reparley.augment(corpus, **options), "out", "sgd").written.notes
    reparley.write(reparley.augment(corpus, **options), "whole", "sgd")
    assert contents("out") == contents("whole")
    assert any(note.startswith("started afresh") for note in notes)


@pytest.mark.parametrize("settings", [{"model": "~/tiny"}, {"pivots": [{"there": "tiny", "back": "other"}]}])
def test_a_recipe_is_known_by_the_models_that_it_names_in_any_way(monkeypatch, tmp_path, settings):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("tiny").mkdir()
    Path("tiny/config.json").write_text("{}")
    before = of_recipe(recipe := load_recipe({"version": 1, "methods": {"back-translate": settings}}))
    Path("tiny/model.safetensors").write_text("retrained")
    assert of_recipe(recipe) != before


@pytest.mark.parametrize(("pair", "used"), [("en-de", True), ("fi-en", True), ("en-fr", False)])
def test_a_recipe_is_known_by_the_models_that_its_pattern_stands_for(pair, used):
    (folder := Path(f"mt-{pair}")).mkdir()
    (folder / "config.json").write_text("{}")
    settings = {"model": "mt-{source}-{target}", "pivots": ["de", {"there": "a", "back": "b"}, "fi"]}
    before = of_recipe(recipe := load_recipe({"version": 1, "methods": {"back-translate": settings}}))
    (folder / "model.safetensors").write_text("retrained")
    assert (of_recipe(recipe) != before) == used


def test_a_checkpoint_is_found_after_the_outputs_parent_has_appeared():
    with pytest.raises(StopError):
        reparley.save(reparley.augment(SOME, only="drop", progress=stopping(6)), "runs/a")
    reparley.write(SOME, "runs/b")
    notes = reparley.save(reparley.augment(SOME, only="drop"), "runs/a").written.notes
    assert any(note.startswith("resumed from runs--a.reparley-checkpoint") for note in notes)
    assert [path.name for path in Path().iterdir()] == ["runs"]


@given(st.lists(st.binary(min_size=1, max_size=9), max_size=4), st.integers(0, 120), st.booleans())
def test_a_damaged_journal_gives_the_entries_before_the_damage_and_goes_on(tmp_path_factory, entries, at, cut):
    journal = Journal(tmp_path_factory.mktemp("journal") / "file", [])
    assert not list(journal.resume("same"))
    ends = []
    for entry in entries:
        journal.add(entry)
        ends.append(journal.file.stat().st_size)
    data = journal.file.read_bytes()
    journal.file.write_bytes(data[:at] + (b"" if cut else bytes(byte ^ 0x55 for byte in data[at:])))
    whole = [entry for entry, end in zip(entries, ends, strict=True) if end <= at]
    assert list(journal.resume("same")) == whole
    journal.add(b"next")
    assert list(journal.resume("same")) == [*whole, b"next"]


def test_a_second_run_on_one_output_is_refused_and_spoils_nothing():
    reparley.write(SOME, "in", "sgd")
    with reserve([Path("out")], [], force=False) as (output,):
        output.main("dialogues.jsonl").write_text("mine")
        command = [sys.executable, "-m", "reparley", "augment", "in", "-o", "out"]
        second = subprocess.run(command, capture_output=True, text=True)
        with pytest.raises(InputError, match="another run is writing"):
            reparley.write(SOME, "out")
    assert (second.returncode, "another run is writing this output" in second.stderr) == (2, True)
    assert contents("out") == {"dialogues.jsonl": b"mine"}


def test_a_second_run_is_refused_after_the_outputs_parent_has_appeared():
    with reserve([Path("runs/a")], [], force=False):
        reparley.write(SOME, "runs-a")
        reparley.write(SOME, "runs/b")
        with pytest.raises(InputError, match="another run is writing"):
            reparley.write(SOME, "runs/a")


def test_a_file_system_without_locks_can_be_written(monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", flock)
    reparley.write(SOME, "out.jsonl")
    assert [path.name for path in Path().iterdir()] == ["out.jsonl"]


STALLING = """
import signal, sys
from reparley.cli import main
from reparley.pipeline import journal, run, shards

def add(self, entry, add=journal.Journal.add, calls=[]):
    add(self, entry)
    calls.append(entry)
    if len(calls) == 4:
        print("stalled", flush=True)
        sys.stdin.readline()

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
shards.TURNS = run.TURNS = 16
journal.Journal.add = add
main("augment in -o out --only drop --workers 2".split())
"""


@pytest.mark.parametrize("fault", ["ctrl-c", "kill", "kill a worker"])
def test_a_run_that_is_ended_leaves_no_output_and_no_worker_and_a_rerun_finishes(fault):
    reparley.write(DEMO, "in", "sgd")
    before, pipes = contents("in"), dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", STALLING], text=True, start_new_session=True, **pipes) as process:
        assert process.stdout.readline() == "stalled\n"
        pool = [child for child in psutil.Process(process.pid).children() if "--process-name" in child.cmdline()]
        assert len(pool) == 2
        if fault == "ctrl-c":
            while not all(child.num_threads() > 1 for child in pool):  # both have started
                sleep(0.05)
            os.killpg(process.pid, signal.SIGINT)
        else:
            os.kill(process.pid if fault == "kill" else pool[0].pid, signal.SIGKILL)
        try:
            said = process.communicate("\n", timeout=120)[1]  # which ends when no worker holds the pipes
        finally:
            process.kill()
    assert process.returncode == {"ctrl-c": 130, "kill": -signal.SIGKILL, "kill a worker": 2}[fault]
    assert fault == "kill" or "Traceback" not in said
    assert {"ctrl-c": "The same command goes on", "kill a worker": "a worker was killed"}.get(fault, "") in said
    assert not Path("out").exists()
    saved = reparley.save(reparley.augment(reparley.read("in"), only="drop"), "out")
    reparley.write(reparley.augment(reparley.read("in"), only="drop"), "whole")
    assert any(note.startswith("resumed") for note in saved.written.notes)
    assert (contents("in"), contents("out")) == (before, contents("whole"))
    assert sorted(path.name for path in Path().iterdir()) == ["in", "out", "whole"]
