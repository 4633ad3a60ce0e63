import os
from concurrent.futures import Future
from contextlib import nullcontext
from itertools import count
from pathlib import Path

import pytest

from reparley import InputError, ReparleyError
from reparley.pipeline.workers import Pool
from reparley.studies.identity import job_name
from reparley.studies.runner import Job, Runner, runner_for


def job(number, log, cost=1, fails=False):
    class Square(Job):  # local, so that a worker is sent the class itself
        result = tuple[int, int]

        def work(self, place, progress):
            with Path(log).open("a") as file:
                file.write(f"{number}\n")
            progress(1, 2)
            if fails:
                raise InputError("file", "bad")
            return number**2, os.getpid()

    made = Square()
    made.name, made.cost = job_name("square", number), cost
    return made


def test_jobs_run_once_and_longest_first_and_come_back_in_order(tmp_path):
    log, told = tmp_path / "log", []
    runner = Runner(tmp_path / "kept", 1, lambda *share: told.append(share))
    found = runner.run([job(2, log), job(3, log, cost=9), job(2, log)])
    assert found == [(4, os.getpid()), (9, os.getpid()), (4, os.getpid())]
    assert log.read_text().split() == ["3", "2"]
    assert (told[0], told[-1]) == ((0, 10), (10, 10))


def test_a_rerun_does_only_what_is_missing_or_damaged(tmp_path):
    log, runner = tmp_path / "log", Runner(tmp_path / "kept", 1)
    with pytest.raises(InputError, match="file: bad"):
        runner.run([job(1, log), job(2, log), job(3, log, fails=True)])
    runner.place(job(2, log)).with_suffix(".json").write_text("[4,")
    assert [square for square, _ in runner.run([job(n, log) for n in (1, 2, 3)])] == [1, 4, 9]
    assert log.read_text().split() == ["1", "2", "3", "2", "3"]


def test_a_pool_gives_the_same_results_and_errors(tmp_path):
    log, runner = tmp_path / "log", Runner(tmp_path / "kept", 2)
    found = runner.run([job(n, log) for n in range(3)])
    assert [square for square, _ in found] == [0, 1, 4]
    assert os.getpid() not in {process for _, process in found}
    assert runner.run([job(5, log)]) == [(25, os.getpid())]
    with pytest.raises(InputError, match="file: bad"):
        runner.run([job(6, log), job(7, log, fails=True)])


def test_a_gpu_or_little_memory_means_one_worker(tmp_path):
    large, on_gpu = job(1, ""), job(2, "")
    large.memory, on_gpu.on_gpu = 1 << 41, True
    assert Runner(tmp_path).workers_for([large]) == Runner(tmp_path).workers_for([on_gpu]) == 1
    assert Runner(tmp_path, 3).workers_for([large, on_gpu]) == 3


def test_forgetting_spares_what_is_not_a_trial(tmp_path):
    with runner_for(tmp_path / "out", 1) as runner:
        runner.run([job(1, tmp_path / "log")])
        (runner.folder / "mine.json").write_text("{}")
        runner.forget()
    assert [file.name for file in (tmp_path / "out.trials").iterdir()] == ["mine.json"]


def test_workers_must_be_a_count(tmp_path):
    with pytest.raises(ReparleyError, match="--workers must be"), runner_for(tmp_path, 0):
        pass


def test_a_second_run_for_one_output_is_refused(tmp_path):
    with runner_for(tmp_path / "runs/out", 1) as runner:
        runner.run([job(1, tmp_path / "log")])
        with pytest.raises(InputError, match="another run is writing"), runner_for(tmp_path / "runs/out", 1):
            pass


def test_patience_is_for_all_of_a_pools_jobs(tmp_path, monkeypatch):
    ticks, allowed = count(0, 40), []

    def one_more_is_done(pending, left, _):
        allowed.append(left)
        return {pending.pop()} if left > 0 else set(), pending

    def submit(order):
        (done := Future()).set_result(None)
        return done

    monkeypatch.setattr("reparley.studies.runner.start", lambda *_: nullcontext(Pool(submit, 2)))
    monkeypatch.setattr("reparley.studies.runner.monotonic", lambda: next(ticks))
    monkeypatch.setattr("reparley.studies.runner.wait", one_more_is_done)
    with pytest.raises(TimeoutError):
        Runner(tmp_path, 2).run([job(n, "") for n in range(4)], patience=100)
    assert allowed == [60, 20, -20]
