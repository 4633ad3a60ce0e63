import pytest

from benchmarks.correctness import methods
from tests.benchmarks.dialogues import NEW_TABLE, SCHEMA, table


def test_a_row_for_each_method_with_its_reading(write, tmp_path, monkeypatch, capsys):
    free = ("city", "restaurant_name", "address", "phone_number", "date", "time")
    slots = SCHEMA[0]["slots"] + [{"name": name, "is_categorical": False, "possible_values": []} for name in free]
    write("schema.json", [SCHEMA[0] | {"slots": slots}])
    source = write("dialogues_001.json", [table(), table(NEW_TABLE, id="2")])
    (tmp_path / "readings.toml").write_text('[[reading]]\nmethod = "typos"\ncorpus = "SGD"\nright = 9\nread = 10')
    monkeypatch.setattr(methods, "READINGS", tmp_path / "readings.toml")
    assert methods.main([str(source), "--only", "typos,phrases"]) == 0
    typos, phrases = (line[2:-2].split(" | ") for line in capsys.readouterr().out.splitlines()[2:])
    assert (*typos[:4], typos[5], typos[6]) == ("`typos`", "SGD", "2", "100%", "0", "9 of 10")
    assert (phrases[0], phrases[6]) == ("`phrases`", "")


def test_llm_runs_only_with_an_endpoint(capsys):
    assert "llm" not in methods.parse(["corpus"]).only
    with pytest.raises(SystemExit):
        methods.parse(["corpus", "--only", "llm"])
    assert "--endpoint" in capsys.readouterr().err
