import json

import pytest

from benchmarks.audit import audit
from benchmarks.audit.__main__ import main
from benchmarks.correctness import naive
from benchmarks.correctness.sample import sample
from tests.benchmarks.dialogues import NEW_STAY, NEW_TABLE, SCHEMA, stay, table


@pytest.fixture
def source(write):
    write("schema.json", SCHEMA)
    return write("source.json", [table()])


def test_the_report_measures_variety(source, write, capsys):
    copies = [table(NEW_TABLE), table(NEW_TABLE, id="1~2"), table(id="1~3")]
    assert main([str(source), str(write("output.json", [table(), *copies])), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["copies"], summary["share_of_asked"], summary["duplicates"]) == (3, 0.75, 2)
    for share in ("user_turns_changed", "non_categorical_replaced", "categorical_replaced"):
        assert summary[share] == pytest.approx(2 / 3)
    assert summary["replaced_by_slot"]["Tables_1.date"] == {"replaced": 4, "values": 6}


def test_faults_are_printed_and_set_the_exit_status(source, write, capsys):
    assert main([str(source), str(write("output.json", [table(NEW_TABLE, seats=("nine", "9"))]))]) == 1
    assert "not-in-schema" in capsys.readouterr().out


def test_an_unreadable_file_is_named(source, write, capsys):
    assert main([str(source), str(write("output.json", [1]))]) == 2
    assert "output.json" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "kind"),
    [([table(), table(NEW_TABLE, id="2")], "canonical"), ({"A": stay(), "B": stay(NEW_STAY)}, "value-split")],
)
def test_the_naive_augmenter_keeps_its_spans_and_is_still_caught(source, write, tmp_path, content, kind):
    naive.augment(write(source.name, content), tmp_path / "naive.json")
    faults = audit(source, tmp_path / "naive.json").summary()["faults"]
    assert "span" not in faults
    assert kind in faults


def test_a_sample_shows_changes_and_its_slices_do_not_overlap(source, write):
    output = write("output.json", [table(), *(table(NEW_TABLE, id=f"1~{k}") for k in range(1, 5))])
    shown = sample(source, output, count=2) + sample(source, output, count=2, skip=2)
    assert len(set(shown)) == 4
    assert "for [two→four] people, not a bar. ‖ inform(city=oakland, seats=4) +(city, seats)" in shown[0]
