"""The output is the same wherever its shards are made, and in however many runs."""

import os
import signal
import subprocess
import sys
from datetime import date
from pathlib import Path
from time import sleep

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import reparley
from reparley import Corpus, Dialogue, InputError, ReparleyError, Turn
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.corpus import Part
from reparley.formats.api import reserve
from reparley.formats.registry import FORMATS
from reparley.pipeline import reservoir, run, seen, shards, workers
from reparley.pipeline.journal import Journal
from reparley.pipeline.reservoir import Reservoir, packed
from reparley.pipeline.seen import Keys

DEMO = demo_corpus()
SOME = Corpus.of(list(DEMO)[::4], DEMO.schema)
ALIKE = [
    Dialogue(f"{at % 20}", (Turn("user", f"please could you just {verb} my {thing}", intent=verb),))
    for at, (verb, thing) in enumerate([(v, t) for v in ("cancel", "check") for t in ("order", "card", "plan")] * 5)
]
"""Whose copies and ids collide."""


class StopError(Exception):
    pass


@pytest.fixture(autouse=True)
def small_shards(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shards, "TURNS", 16)
    monkeypatch.setattr(run, "TURNS", 16)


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


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def made(corpus, **options):
    augmented = reparley.augment(corpus, **options)
    return list(augmented), augmented.summary


def stopping(at):
    def progress(done, total):
        if done == at:
            raise StopError

    return progress


def interrupted(corpus, at=6, **options):
    with pytest.raises(StopError):
        reparley.save(reparley.augment(corpus, progress=stopping(at), **options), "out", "sgd")
    assert sorted(os.listdir()) == ["out.reparley-checkpoint"]  # noqa: PTH208


def counting_sources(monkeypatch):
    copied, copy = [], shards.Copier.copy
    monkeypatch.setattr(shards.Copier, "copy", lambda *given: copied.append(copy(*given)))
    return copied


def test_workers_make_what_one_process_does(monkeypatch):
    alone, here = made(SOME, workers=1), counting_sources(monkeypatch)
    assert made(SOME, workers=2) == alone
    assert not here


def test_copies_that_collide_across_shards_are_drawn_again(monkeypatch):
    alone, here = made(ALIKE, only="drop", workers=1), counting_sources(monkeypatch)
    assert made(ALIKE, only="drop", workers=2) == alone
    assert here
    copies = [dialogue for dialogue in alone[0] if dialogue.origin]
    assert len({copy.turns[0].text for copy in copies}) == len({copy.id for copy in copies}) == len(copies) > 20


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
    from reparley.studies.runner import Job, runner_for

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


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workers": 0}, "--workers must be"),
        ({"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, "not both|cluster extra"),
        ({"workers": 2, "only": "llm"}, "one process|llm extra"),
    ],
)
def test_bad_places_are_refused_at_once(options, message):
    with pytest.raises(ReparleyError, match=message):
        reparley.augment(SOME, **options)


@pytest.mark.parametrize(("worth", "pools"), [(500_000, []), (10, [workers.Where(2)])])
def test_only_long_work_gets_workers_unasked(monkeypatch, worth, pools):
    started, start = [], workers.start
    monkeypatch.setattr(run, "_WORTH_A_WORKER", worth)
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    monkeypatch.setattr(workers, "start", lambda job, where: started.append(where) or start(job, where))
    assert made(SOME, only="drop")[1].new
    assert started == pools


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


STALLING = """
import sys, time, pathlib
from reparley.cli import main
from reparley.pipeline import journal, run, shards

def add(self, entry, add=journal.Journal.add, calls=[]):
    add(self, entry)
    calls.append(entry)
    if len(calls) == 4:
        print("stalled", flush=True)
        sys.stdin.readline()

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
        said = process.communicate("\n", timeout=120)[1]  # which ends when no worker holds the pipes
    assert process.returncode == {"ctrl-c": 130, "kill": -signal.SIGKILL, "kill a worker": 2}[fault]
    assert fault == "kill" or "Traceback" not in said
    assert {"ctrl-c": "The same command goes on", "kill a worker": "a worker was killed"}.get(fault, "") in said
    assert not Path("out").exists()
    saved = reparley.save(reparley.augment(reparley.read("in"), only="drop"), "out")
    reparley.write(reparley.augment(reparley.read("in"), only="drop"), "whole")
    assert any(note.startswith("resumed") for note in saved.written.notes)
    assert (contents("in"), contents("out")) == (before, contents("whole"))
    assert sorted(path.name for path in Path().iterdir()) == ["in", "out", "whole"]


def test_parts_may_be_read_in_any_order():
    files = [Part(name, some) for name, some in zip("abc", (ALIKE[:9], [], ALIKE[9:]), strict=True)]
    augmented = reparley.augment(Corpus(parts=lambda: files), only="drop")
    in_order = [(part.file, list(part.dialogues)) for part in augmented.parts()]
    assert [(part.file, list(part.dialogues)) for part in list(augmented.parts())[::-1]] == in_order[::-1]
    assert [file for file, _ in in_order] == list("abc")


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"dstc11", "dialeval", "uss"}))
def test_what_each_format_reads_and_its_copies_can_be_sent(format):
    reparley.write(Corpus.of(list(DEMO)[::12], DEMO.schema), "in", format)
    assert all(map(packed, reparley.augment(reparley.read("in", format), copies=1)))


def test_dialogues_that_bytes_cannot_hold_stay_in_this_process():
    rows = [{"text": dialogue.turns[0].text, "intent": "ask", "day": date(2020, 1, 2)} for dialogue in ALIKE[:6]]
    copies = list(reparley.augment(rows, only="drop", workers=2, originals=False))
    assert {row["day"] for row in reparley.to_dicts(copies)} == {date(2020, 1, 2)}


def test_the_reservoir_is_bounded_and_keeps_rare_kinds_in_order(monkeypatch):
    monkeypatch.setattr(reservoir, "MAX_BYTES", 10_000)
    kept = Reservoir()
    for at in range(5000):
        dialogue = Dialogue(str(at), (Turn("user", f"text {at}", intent="rare" if at % 1000 == 999 else "usual"),))
        kept.offer(dialogue, packed(dialogue))
    found = list(Corpus(parts=kept.parts))
    assert 9_000 < sum(len(packed(dialogue)) for dialogue in found) <= 10_000
    assert [int(d.id) for d in found if d.turns[0].intent == "rare"] == [999, 1999, 2999, 3999, 4999]
    assert [int(d.id) for d in found] == sorted(int(d.id) for d in found)


def test_the_filter_forgets_old_keys_rather_than_fill_up(monkeypatch):
    monkeypatch.setattr(seen, "_CAPACITY", 10)
    keys, digests = Keys(), [seen._key(str(number), b"text") for number in range(25)]
    keys.update(digests)
    assert [digest in keys for digest in digests] == [False] * 10 + [True] * 15
