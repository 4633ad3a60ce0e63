import pytest

from benchmarks.audit.nlu import audit
from reparley import augment, convert, write

NLU = (
    "# ours\nnlu:\n- intent: go\n  examples: |\n    - not to [Oslo](city)\n- intent: hi\n  examples: |\n    - hi\n"
)


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("", "", set()),
        ("[Rome](city)", "[Rome](town)", {"slots-changed"}),
        ("to [Rome]", "[to Rome]", {"other-text-changed"}),
        ("[Rome](city)", "[Rome](city:Oslo)", {"wrong-canonical-value"}),
        ("    - not to [Rome]", "- intent: hi\n  examples: |\n    - not to [Rome]", {"intent-changed"}),
        ("not to [Rome]", "to [Rome]", {"no-source"}),
        ("# ours", "", {"other-content-lost"}),
        ("    - hi", "", {"original-lost"}),
    ],
)
def test_planted_faults_are_found(tmp_path, old, new, kinds):
    (source := tmp_path / "in.yml").write_text(NLU)
    write(augment(source, only="values", values={"city": ["Rome"]}, copies=1), output := tmp_path / "out.yml")
    output.write_text(output.read_text().replace(old, new))
    assert {kind for kind, _ in audit(source, output)["faults"]} == kinds


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("bio/snips/dev", 0.9),
        ("conll/xSID-0.7/en.valid.conll", 0.6),
        ("conll/xSID-0.7/zh.valid.conll", 0.5),
        ("rasa/financial-demo", 0.1),
        ("rasa/rasa-composite-entities", 0.3),
    ],
)
def test_real_files_come_back_and_are_augmented_without_a_fault(corpora, tmp_path, name, least):
    source = corpora / "formats" / name
    made = augment(source)
    convert(source, same := tmp_path / f"same{source.suffix}", made.format)
    assert audit(source, same)["faults"] == []
    write(made, output := tmp_path / f"more{source.suffix}")
    report = audit(source, output)
    assert report["faults"] == []
    assert report["yield_without_noise_only"] >= least
