"""A real scheduler and two worker processes, on loopback."""

import os
import signal
import sys
from pathlib import Path
from time import sleep

import psutil
import pytest

import reparley
from reparley import ReparleyError
from reparley.pipeline import workers
from reparley.studies.runner import Job, runner_for
from sharding import ALIKE, DEMO, SOME, contents, made

pytestmark = pytest.mark.usefixtures("small_shards")


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as started:
        processes = [psutil.Process(), *(psutil.Process(worker.pid) for worker in started.workers.values())]
        heard = {it.laddr.ip for one in processes for it in one.net_connections() if it.status == "LISTEN"}
        assert heard == {"127.0.0.1"}
        yield started


def test_a_cluster_makes_what_one_process_does_and_starts_a_method_once_a_worker(cluster, tmp_path):
    (tmp_path / "counted.py").write_text(
        "import os\nfrom reparley.methods.drop import Drop\n"
        "class Counted(Drop, frozen=True):\n"
        "    def start(self, context):\n"
        f"        print(os.getpid(), file=open({str(tmp_path / 'starts')!r}, 'a'), flush=True)\n"
        "        return super().start(context)\n"
    )
    address = cluster.scheduler_address
    assert made(SOME, scheduler=address) == made(SOME, workers=1)
    with cluster.get_client() as client, pytest.MonkeyPatch.context() as patch:
        client.upload_file(str(tmp_path / "counted.py"), load=False)
        patch.syspath_prepend(tmp_path)
        from counted import Counted

        assert made(DEMO, recipe=[Counted()], scheduler=address)[1].new
        starts = (tmp_path / "starts").read_text().split()
        assert len(starts) == len(set(starts) - {str(os.getpid())}) == 2
        assert not any(client.run(lambda: list(sys.modules["reparley.pipeline.workers"].held)).values())


def test_a_cluster_outlasts_a_killed_worker(cluster):
    def kill(done, total):
        if done == 1:
            os.kill(next(iter(cluster.workers.values())).pid, signal.SIGKILL)

    assert made(DEMO, only="drop", scheduler=cluster.scheduler_address, progress=kill) == made(DEMO, only="drop")


def test_a_study_spreads_its_jobs_over_a_cluster(cluster):
    class Process(Job):
        result, cost = int, 1

        def work(self, place, progress):
            Path(self.name).touch()  # in the caller's folder
            return os.getpid()

    jobs = [Process() for _ in range(3)]
    for number, job in enumerate(jobs):
        job.name = f"job{number}"
    with runner_for(None, None, scheduler=cluster.scheduler_address) as runner:
        assert os.getpid() not in runner.run(jobs)
    assert sorted(contents(".")) == ["job0", "job1", "job2"]


def test_a_scheduler_that_is_not_there_is_named(cluster, monkeypatch):
    import socket

    monkeypatch.setattr("reparley.pipeline.cluster.PATIENCE", 0.3)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(ReparleyError, match=r"no Dask scheduler answers at 'tcp://127"):
            made(SOME, scheduler=f"tcp://127.0.0.1:{unheard.getsockname()[1]}")


def test_a_worker_of_another_release_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("reparley.pipeline.cluster.__version__", "99")
    with pytest.raises(ReparleyError, match=f"has reparley {reparley.__version__}; install 99"):
        made(SOME, scheduler=cluster.scheduler_address)


def test_workers_find_a_recipes_files_from_the_current_folder(cluster):
    Path("bank.txt").write_text("")
    recipe = {"version": 1, "methods": {"phrases": {"bank": "bank.txt"}}}
    assert made(ALIKE[:3], recipe=recipe, scheduler=cluster.scheduler_address) == made(ALIKE[:3], recipe=recipe)


def test_a_package_that_a_worker_lacks_is_named(cluster):
    with (
        workers.start(__import__, workers.Where(scheduler=cluster.scheduler_address)) as pool,
        pytest.raises(ReparleyError, match="cannot import absent_plugin; it needs the same extras"),
    ):
        pool.submit("absent_plugin").result()


def test_a_scheduler_that_is_lost_while_a_result_is_fetched_ends_the_run(cluster, monkeypatch):
    from distributed.comm.core import CommClosedError

    async def lost(*_, **__):
        raise CommClosedError

    monkeypatch.setattr("distributed.Client._gather", lost)
    where = workers.Where(scheduler=cluster.scheduler_address)
    with pytest.raises(ReparleyError, match="the scheduler was lost"), workers.start(abs, where) as pool:
        pool.submit(-1).result(120)


def test_a_job_whose_run_is_given_up_frees_its_worker(cluster, monkeypatch):
    class Long(Job):
        name, result, cost = "long", int, 1

        def work(self, place, progress):
            Path("begun").touch()
            while not Path("given-up").exists():
                sleep(0.05)
            try:
                progress(1, 2)
            except OSError:
                Path("outcome").write_text("stopped")
                raise
            Path("outcome").write_text("went on")

    def interrupt(*_):
        while not Path("begun").exists():
            sleep(0.05)
        raise KeyboardInterrupt

    monkeypatch.setattr("reparley.studies.runner.wait", interrupt)
    with pytest.raises(KeyboardInterrupt), runner_for(Path("out"), None, None, cluster.scheduler_address) as runner:
        runner.run([Long()])
    Path("given-up").touch()
    while not (said := Path("outcome").exists() and Path("outcome").read_text()):
        sleep(0.05)
    assert said == "stopped"
