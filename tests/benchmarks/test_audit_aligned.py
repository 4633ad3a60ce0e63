"""The audit of copies that `compose` or `volunteer` restructured before their values and words changed."""

import json

import pytest

from benchmarks.audit import audit
from reparley import augment, write
from reparley.demo.corpus import demo_corpus


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aligned")
    write(demo_corpus(), folder / "source", "sgd")
    # The audit knows only SGD's ways to say a date.
    dates = [slot for service in demo_corpus().schema.values() for slot in service.slots if "date" in slot]
    for method in ("compose", "volunteer"):
        recipe = {"version": 1, "methods": {method: {"rate": 0.9}, "values": {"keep": dates}, "phrases": {}}}
        write(augment(folder / "source", recipe=recipe, copies=2, originals=False), folder / method)
    return folder


def restructured(folder, method):
    copies = (copy for file in (folder / method).glob("dialogues_*") for copy in json.loads(file.read_text()))
    return [copy for copy in copies if method in copy["reparley_origin"]["methods"]]


def kinds(folder, tmp_path, copies):
    (tmp_path / "copies.json").write_text(json.dumps(copies))
    return {fault.kind for _, fault in audit(folder / "source", tmp_path / "copies.json").faults}


def acts(turn):
    return [act for frame in turn["frames"] for act in frame["actions"]]


@pytest.mark.parametrize("method", ["compose", "volunteer"])
def test_sound_copies_pass_and_their_changes_are_measured(folder, tmp_path, method):
    (tmp_path / "copies.json").write_text(json.dumps(copies := restructured(folder, method)))
    report = audit(folder / "source", tmp_path / "copies.json")
    assert len(copies) > 10
    assert report.faults == []
    assert report.non_categorical_replaced.ratio > 0.5


def name_the_old_city(copy, source):
    for city in {
        v for turn in source["turns"] for act in acts(turn) if act["slot"] == "city" for v in act["values"]
    }:
        copy["turns"][0]["utterance"] += f" It is in {city}."


def add_a_number(copy, source):
    copy["turns"][0]["utterance"] += " Make it 17."


def add_a_negation(copy, source):
    copy["turns"][0]["utterance"] += " Or not."


def reword_the_system(copy, source):
    copy["turns"][-1]["utterance"] += " Mind the gap."


def cut_the_end(copy, source):
    del copy["turns"][-4:]


@pytest.mark.parametrize("method", ["compose", "volunteer"])
@pytest.mark.parametrize(
    ("damage", "kind"),
    [
        (name_the_old_city, "value-added"),
        (add_a_number, "number-added"),
        (add_a_negation, "negation-added"),
        (reword_the_system, "system-text-changed"),
        (cut_the_end, "structure"),
    ],
)
def test_damage_to_values_and_words_is_found(folder, tmp_path, method, damage, kind):
    files = (folder / "source").glob("dialogues_*")
    sources = {source["dialogue_id"]: source for file in files for source in json.loads(file.read_text())}
    copies = restructured(folder, method)[:12]
    for copy in copies:
        damage(copy, sources[copy["reparley_origin"]["source"]])
    assert kind in kinds(folder, tmp_path, copies)


def test_only_volunteer_may_add_a_label_or_an_exchange(folder, tmp_path):
    copies = restructured(folder, "volunteer")
    for copy in copies:
        copy["reparley_origin"]["methods"] = ["compose"]
    assert "structure" in kinds(folder, tmp_path, copies)


def test_a_wish_must_be_in_the_words_and_be_met(folder, tmp_path):
    copies = restructured(folder, "volunteer")
    for turn in (turn for copy in copies for turn in copy["turns"]):
        if any(act["values"] == ["dontcare"] for act in acts(turn)):
            turn["utterance"] = turn["utterance"].rstrip(".").rpartition(". ")[0]
        for row in (row for frame in turn["frames"] for row in frame.get("service_results", ())):
            row.update(dict.fromkeys(row, "other"))
    assert {"value-unspoken", "wish-ignored"} <= kinds(folder, tmp_path, copies)
