import json

import pytest

from benchmarks.audit.restructured import audit_restructured
from benchmarks.correctness.crosswoz import read_crosswoz
from reparley import Corpus, augment, check, write
from reparley.demo.corpus import demo_corpus


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("restructured")
    write(demo_corpus(), folder / "source", "sgd")
    write(augment(folder / "source", only="sequential", copies=1, originals=False), folder / "output")
    return folder


def drop_first_exchange(copy):
    del copy["turns"][:2]


def drop_a_reply(copy):
    del copy["turns"][1]


def shift_spans(copy):
    for turn in copy["turns"]:
        turn["utterance"] = f"So {turn['utterance']}"


def name_a_stranger(copy):
    copy["reparley_origin"]["donors"] = ["nobody"]


def move_calls(copy):
    for frame in (frame for turn in copy["turns"] for frame in turn["frames"] if "service_call" in frame):
        frame["service_call"]["parameters"] = dict.fromkeys(frame["service_call"]["parameters"], "elsewhere")


def test_sound_copies_pass(folder):
    copies, faults = audit_restructured(folder / "source", folder / "output")
    assert copies > 5
    assert faults == []


@pytest.mark.parametrize(
    ("damage", "kind"),
    [
        (drop_first_exchange, "state-ungrounded"),
        (drop_a_reply, "speakers"),
        (shift_spans, "span"),
        (name_a_stranger, "no-source"),
        (move_calls, "call-misfit"),
    ],
)
def test_damage_is_found(folder, tmp_path, damage, kind):
    copies = [copy for file in (folder / "output").glob("dialogues_*") for copy in json.loads(file.read_text())]
    for copy in copies:
        damage(copy)
    (tmp_path / "damaged.json").write_text(json.dumps(copies))
    assert kind in {fault.kind for _, fault in audit_restructured(folder / "source", tmp_path / "damaged.json")[1]}


@pytest.fixture(scope="module")
def chinese(corpora):
    return read_crosswoz(corpora / "formats/crosswoz/val.json", corpora / "formats/crosswoz/database")


@pytest.mark.parametrize("method", ["values", "mix", "recombine"])
def test_crosswoz_is_augmented_without_faults(chinese, method):
    some = Corpus.of(list(chinese)[: 12 if method == "recombine" else 60], database=chinese.database)
    made = list(augment(some, only=method, copies=1, originals=False))
    assert len(made) >= 3
    assert check(Corpus.of([*some, *made])).faults == []
