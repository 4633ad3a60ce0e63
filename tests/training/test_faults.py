import signal
import subprocess
import sys
from contextlib import ExitStack
from itertools import count

import pytest

from capped import room_for, snapshot
from reparley import InputError, load, train, write
from tiny_trainees import toy_corpus

KILLED_WHILE_SAVING = """
import itertools, os, signal, sys
from reparley import train
from reparley.training import loop, tensor_file

def save(tensors, file, notes, whole=tensor_file.save_file, saves=itertools.count(1)):
    whole(tensors, file, notes)
    if next(saves) == 3:
        os.truncate(file, 1000)
        os.kill(os.getpid(), signal.SIGKILL)

loop.monotonic, tensor_file.save_file = itertools.count(step=100).__next__, save
train("state", sys.argv[1], sys.argv[2], settings={"base": sys.argv[3], "steps": 5})
"""


@pytest.fixture
def source(tmp_path):
    return write(toy_corpus(8), tmp_path / "in.jsonl").path


@pytest.fixture
def run(source, tiny_bert):
    """Trains, and gives the updates that it made."""

    def run(name="model", progress=lambda _: None, **options):
        updates = []

        def watch(done, _):
            updates.append(done)
            progress(done)

        settings = {"base": tiny_bert, "steps": 5}
        train("state", source, source.with_name(name), settings=settings, progress=watch, **options)
        return updates

    return run


@pytest.fixture
def saving_each_step(monkeypatch):
    monkeypatch.setattr("reparley.training.loop.monotonic", count(step=100).__next__)


def weights(folder):
    return [file.read_bytes() for file in sorted(folder.rglob("*.safetensors"))]


def names(folder):
    return sorted(file.name for file in folder.iterdir())


def test_a_run_that_is_killed_while_it_saves_goes_on_from_the_checkpoint_before(source, run, tiny_bert, tmp_path):
    import torch

    before = source.read_bytes()
    script = f"import torch; torch.set_num_threads({torch.get_num_threads()}){KILLED_WHILE_SAVING}"
    killed = subprocess.run([sys.executable, "-c", script, source, tmp_path / "model", tiny_bert], timeout=900)
    assert killed.returncode == -signal.SIGKILL
    assert not (tmp_path / "model").exists()
    assert (run(), run("whole")) == ([3, 4, 5], [1, 2, 3, 4, 5])
    assert weights(tmp_path / "model") == weights(tmp_path / "whole")
    assert (names(tmp_path), source.read_bytes()) == (["in.jsonl", "model", "whole"], before)


def test_a_disk_that_fills_up_keeps_the_last_checkpoint(run, tmp_path, saving_each_step):
    with ExitStack() as disk, pytest.raises(OSError, match=r"File too large.*model\.reparley-checkpoint"):
        run(progress=lambda done: done == 2 and disk.enter_context(room_for(10_000)))
    assert names(tmp_path) == ["in.jsonl", "model.reparley-checkpoint"]
    assert run() == [3, 4, 5]


def test_a_model_that_has_no_room_leaves_the_old_one(run, tmp_path):
    run()
    before = snapshot(tmp_path)
    with room_for(10_000), pytest.raises(InputError, match="model: cannot be written: File too large"):
        run(force=True, seed=1)
    assert snapshot(tmp_path) == before


def test_of_two_runs_that_write_one_model_the_later_is_refused(run, tmp_path, saving_each_step):
    with pytest.raises(InputError, match="already exists"):
        run(progress=lambda done: done == 2 and run(seed=1))
    run("alone", seed=1)
    assert load(tmp_path / "model").card.seed == 1
    assert weights(tmp_path / "model") == weights(tmp_path / "alone")
