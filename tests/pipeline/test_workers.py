"""Local workers make what one process does."""

import pickle
from datetime import date
from pathlib import Path

import cloudpickle
import pytest

import chats
import knowledge_builders
import reparley
from reparley import Corpus, ReparleyError
from reparley.dialogue.corpus import Part
from reparley.formats.registry import FORMATS
from reparley.methods.drop import Drop
from reparley.pipeline import parcel, run, seen, shards, workers
from reparley.pipeline.reservoir import packed
from sharding import ALIKE, DEMO, SOME, counting_sources, made
from toy_bookings import toy_bookings

pytestmark = pytest.mark.usefixtures("small_shards")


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


def grounded():
    return reparley.read(knowledge_builders.save(Path("grounded")))


def transcripts():
    chats.save(Path("chat.jsonl"), chats.ORDER)
    return reparley.read("chat.jsonl")


@pytest.mark.parametrize("corpus", [grounded, transcripts, lambda: toy_bookings(0, 4)])
def test_a_job_with_knowledge_tools_or_a_database_can_be_sent(corpus):
    augmented = reparley.augment(corpus())
    job, sources = augmented.run._job, list(augmented.sources)
    sent = pickle.loads(cloudpickle.dumps(job))
    there = list(parcel.unpack(sources, sent(shards.Shard(0, "", sources).packed())))
    assert there == list(job.copy(sources, seen.Seen(job.originals), 0))
    assert any(copied.copies for copied in there)


class Own(Drop, frozen=True):
    pass


def test_a_callers_own_method_gets_no_workers_unasked(monkeypatch):
    monkeypatch.setattr(run, "_WORTH_A_WORKER", 10)
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    monkeypatch.delattr(workers, "start")
    assert made(SOME, recipe=[Own()])[1].new


def test_a_method_that_no_worker_could_import_is_refused():
    class Local(Drop, frozen=True):
        pass

    with pytest.raises(ReparleyError, match="a worker cannot import Local"):
        reparley.augment(SOME, recipe=[Local()], workers=2)
