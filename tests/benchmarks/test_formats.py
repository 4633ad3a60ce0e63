import pytest

from benchmarks.correctness import formats

NLU = """version: "3.1"
nlu:
- intent: cancel
  examples: |
    - cancel [my](whose) alarm
    - delete the reminder
"""


def test_a_folder_of_corpora_gives_a_row_for_each(tmp_path, capsys):
    rasa, bio = tmp_path / "formats/rasa/bot/data", tmp_path / "formats/bio/set/train"
    for folder in (rasa, bio):
        folder.mkdir(parents=True)
    (rasa / "nlu.yml").write_text(NLU)
    for name, line in {"seq.in": "show all alarms", "seq.out": "O B-which O", "label": "show"}.items():
        (bio / name).write_text(f"{line}\n")
    assert formats.main([str(tmp_path)]) == 0
    rows = [row[2:-2].split(" | ")[1:] for row in capsys.readouterr().out.splitlines()[2:]]
    assert rows == [["rasa", "equal", "100.0% of 8", "0"], ["bio", "equal", "100.0% of 4", "0"]]


def test_a_folder_without_corpora_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit):
        formats.main([str(tmp_path)])
    assert "has none of" in capsys.readouterr().err
