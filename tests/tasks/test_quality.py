"""The models of `quality` and `nugget`, and what is done with them, on tiny encoders and invented dialogues."""

import json
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import reparley
from helpdesk import ENDINGS, entries, save
from reparley import Dialogue, ReparleyError, Turn
from reparley.cli.commands import app
from reparley.metrics.distances import nmd, rsnod
from reparley.studies.study_file import StudyFile

torch = pytest.importorskip("torch")
pytest.importorskip("ctranslate2")

from reparley.studies.grid import check_arms  # noqa: E402
from reparley.tasks.quality import marking  # noqa: E402
from reparley.tasks.quality.deciding import Rule, best_rule  # noqa: E402
from reparley.tasks.quality.losses import chances, losses  # noqa: E402
from reparley.tasks.quality.paper import PaperSettings  # noqa: E402
from reparley.training.backbone import Backbone  # noqa: E402
from tiny_models import save_masked_lm  # noqa: E402

FAST = {
    "quick": {"rate": 0.02, "width": 8},
    "paper": {"rate": 0.005, "head_rate": 0.02, "lowest": 1, "tokens": 32},
    "bilstm": {"rate": 0.02, "width": 8, "layers": 2, "spread": 1},
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A folder with `train.json` and `test.json`. Converted encoders go to a temporary cache."""
    folder, every = tmp_path_factory.mktemp("helpdesk"), entries(60)
    save(folder / "train.json", every[:45])
    save(folder / "test.json", every[45:])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPARLEY_CACHE", str(folder / "cache"))
        yield folder


@pytest.fixture(scope="module")
def tiny(tiny_bert):
    return lambda model="quick", **more: (
        {"base": tiny_bert, "steps": 40, "batch": 8, "dropout": 0, "precision": "fp32"} | FAST[model] | more
    )


@pytest.fixture(scope="module")
def judge(data, tiny):
    reparley.train("quality", data / "train.json", data / "judge", settings=tiny())
    return data / "judge"


@pytest.fixture(scope="module")
def xlmr(tmp_path_factory):
    return str(save_masked_lm(tmp_path_factory.mktemp("xlmr"), "xlm-roberta"))


@pytest.fixture(scope="module")
def marker(xlmr):
    from transformers import AutoModel

    backbone = Backbone(PaperSettings(base=xlmr), 100, encoder=AutoModel)
    names = dict(zip(marking.MARKS, ("xxlen", "xxtrn", "xxsdr", "xxblk"), strict=True))

    def spelt(window):
        pieces = (names.get(token) or backbone.tokenizer.convert_ids_to_tokens(token) for token in window.tokens)
        return "".join(pieces).replace("▁", "")

    return marking.Marker(backbone, marks=True), marking.Marker(backbone, marks=False), spelt


def talk(*texts):
    return Dialogue("d", tuple(Turn(("user", "system")[at % 2], text) for at, text in enumerate(texts)))


def test_a_dialogue_without_a_prediction_is_refused():
    rated = reparley.Dialogue("a", (reparley.Turn("user", "Hi"),), ratings={"A": {"1": 2, "2": 1}})
    with pytest.raises(reparley.InputError, match="dialogue a: it has no predicted ratings"):
        reparley.score("quality", [rated], [reparley.Dialogue("a", rated.turns)])


def run(line):
    return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)


@pytest.mark.parametrize("model", FAST)
@pytest.mark.parametrize(("task", "metric"), [("quality", "mean_nmd"), ("nugget", "jsd")])
def test_a_model_beats_the_best_constant_and_is_the_same_once_saved(data, tiny, tmp_path, task, metric, model):
    trained = reparley.train(task, data / "train.json", tmp_path / "model", model=model, settings=tiny(model))
    predicted = trained.predict(data / "test.json")
    written = reparley.write(predicted, tmp_path / "run.json")
    assert {tuple(entry) for entry in json.loads(written.path.read_text())} == {("id", task)}
    scores = reparley.score(task, data / "test.json", written.path, train=data / "train.json")
    assert scores[metric] < 0.6 * scores["baselines"]["best_constant"][metric]
    assert list(reparley.load(tmp_path / "model", {"precision": "fp32"}).predict(data / "test.json")) == list(
        predicted
    )


@pytest.mark.parametrize("model", FAST)
def test_odd_dialogues_are_rated_on_each_spoken_turn_in_bf16_too(data, tiny, model):
    chosen = tiny(model, steps=1, precision="bf16")
    trained = reparley.train("nugget", data / "test.json", model=model, settings=chosen)
    prompted = Dialogue("p", (Turn("instructions", "Be kind."), Turn("user", "")))
    long = talk(*["我要退货 [SEP] " * 60, "ok"] * 8)
    for dialogue in trained.predict([Dialogue("none", ()), prompted, long]):
        for turn in dialogue.turns:
            total = sum((turn.ratings or {}).get("nugget", {}).values())
            assert total == pytest.approx(0 if turn.speaker == "instructions" else 1)


@pytest.mark.parametrize("task", ["quality", "nugget"])
def test_the_papers_settings_run_on_its_architecture(data, xlmr, task):
    check_arms(file := StudyFile(f"paper-{task}"))
    chosen = file.design.arms["paper"].settings | {"base": xlmr, "steps": 6, "rate": 1e-3, "head_rate": 1e-3}
    trained = reparley.train(task, data / "train.json", model="paper", settings=chosen)
    fresh = Backbone(PaperSettings(base=xlmr), 100, encoder=pytest.importorskip("transformers").AutoModel)
    tables = (backbone.network.get_input_embeddings().weight for backbone in (trained.network.backbone, fresh))
    assert not torch.equal(*tables)
    assert reparley.score(task, data / "test.json", trained.predict(data / "test.json"))["dialogues"] == 15


def test_the_input_is_the_papers(marker):
    marked, plain, spelt = marker
    dialogue = talk("a\nb", "", "xxlen")
    assert spelt(marked.ending(dialogue)) == (
        "xxlen3<s>xxtrn1xxsdrcustomerab</s></s>xxtrn2xxsdrhelpdeskxxblk</s></s>xxtrn3xxsdrcustomerxxlen</s>"
    )
    assert marked.ending(dialogue).tokens.count(marking.LENGTH) == 1
    assert spelt(next(marked.singles(dialogue))) == "xxlen3xxtrn1xxsdrcustomer<s>a</s></s>b</s>"
    assert spelt(plain.ending(dialogue)) == "<s>ab</s></s></s></s>xxlen</s>"


@settings(max_examples=25)
@given(st.lists(st.integers(0, 120), min_size=1, max_size=12), st.booleans())
def test_windows_fit_keep_the_ending_and_judge_each_turn_once(marker, lengths, marks):
    laying, spelt = marker[0 if marks else 1], marker[2]
    dialogue = talk(*("q" * length + "z" for length in lengths[:-1]), "q" * lengths[-1] + "!")
    assert spelt(ending := laying.ending(dialogue)).endswith("!</s>")
    for windows in (list(laying.windows(dialogue)), list(laying.singles(dialogue))):
        assert max(len(window.tokens) for window in (ending, *windows)) <= 100
        assert sorted(at for window in windows for at in window.spans) == list(range(len(lengths)))


def test_only_the_ordinal_loss_minds_how_far_a_miss_is_and_each_is_least_at_the_truth():
    true, misses = (
        torch.tensor([[0.7, 0.2, 0.1]] * 3),
        torch.tensor([[0.7, 0.2, 0.1], [0.2, 0.7, 0.1], [0.2, 0.1, 0.7]]),
    )
    for loss in ("ordinal", "softmax", "sigmoid"):
        chosen, logits = PaperSettings(loss=loss), misses.logit() if loss == "sigmoid" else misses.log()
        assert torch.allclose(chances(logits, chosen), misses)
        assert losses(logits, true, chosen, ordered=True).argmin() == 0
        _, near, far = losses(logits, torch.tensor([[1.0, 0, 0]] * 3), chosen, ordered=True).tolist()
        assert (far > near + 1e-5) == (loss == "ordinal")


def test_the_rule_empties_bins_for_few_raters_and_leaves_exact_chances_alone():
    believed = torch.tensor([[0.01, 0.09, 0.7, 0.19, 0.01]] * 4, dtype=torch.double)
    few = [(0, 0, 1, 0, 0), (0, 0, 2 / 3, 1 / 3, 0), (0, 0, 2 / 3, 1 / 3, 0), (0, 1 / 3, 1 / 3, 1 / 3, 0)]
    assert (best_rule(believed, few, (nmd, rsnod))(believed)[0] > 0).tolist() == [False, False, True, True, False]
    assert best_rule(believed, believed.tolist(), (nmd, rsnod)) == Rule()


def test_early_stopping_keeps_the_lowest_distance(data, tiny):
    trained = reparley.train(
        "quality", data / "train.json", dev=data / "test.json", settings=tiny(decide=False, checks=5)
    )
    found = reparley.score("quality", data / "test.json", trained.predict(data / "test.json"))["mean_nmd"]
    distances = [-score for _, score in trained.card.dev_scores]
    assert found == pytest.approx(min(distances)) and found < distances[0]  # noqa: PT018


def test_a_model_is_trained_further_on_another_scale(data, judge, tmp_path):
    (uss := tmp_path / "uss.txt").write_text("USER\tThank you.\tTHANK\t4,5\nUSER\tOVERALL\t\t4,5\n")
    further = reparley.train("quality", uss, start=judge, settings={"steps": 1, "rate": 1e-9})
    before, after = (
        reparley.rank(model, data / "test.json", criterion="A").dialogues for model in (judge, further)
    )
    assert [one.rating for one in after] == pytest.approx([one.rating for one in before], abs=1e-4)
    assert list(next(iter(further.predict(uss))).ratings["satisfaction"]) == list("12345")


def test_rank_finds_the_unhappy_and_filters_copies(data, judge):
    unhappy = {d.id for d in reparley.read(data / "test.json") if ENDINGS[d.turns[-1].text][0] < 0}
    worst = reparley.rank(judge, data / "test.json", worst=len(unhappy) / 15)
    assert {d.id for d in worst.kept} == {one.id for one in worst.dialogues[: len(unhappy)]} == unhappy
    assert list(worst.kept) == [d for d in reparley.read(data / "test.json") if d.id in unhappy]
    augmented = list(reparley.augment(data / "test.json", copies=1, only="typos"))
    ranking = reparley.rank(judge, augmented, at_least=0, keep_originals=True)
    low = {one.id for one in ranking.dialogues if one.rating < 0 and "~" in one.id}
    assert {d.id for d in augmented} - {d.id for d in ranking.kept} == low >= {f"{id}~1" for id in unhappy}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"best": 2}, "--best takes a share"), ({"best": 1, "worst": 1}, "only one"), ({"criterion": "Q"}, "A, E, S")],
)
def test_rank_names_a_bad_option(data, judge, options, message):
    with pytest.raises(ReparleyError, match=message):
        reparley.rank(judge, data / "test.json", **options)


def test_the_commands_predict_score_show_and_rank(data, judge, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gold = data / "test.json"
    assert run(f"predict {judge} {gold} -o run.json").exit_code == 0
    assert set(json.loads(run(f"score quality {gold} run.json --json").stdout)["rsnod"]) == set("ASE")
    shown = run(f"show {gold} --predictions run.json -n 1").stdout
    assert all(part in shown for part in ("rated     A  -2 ", "predicted A  -2 ", "HNUG* ▆ 67%", "I need a coach"))
    assert "A submission has no text" in run("show run.json").stdout
    assert run(f"show {gold} --predictions run.json -o page.html").exit_code == 0
    assert (tmp_path / "page.html").read_text().count("<b>predicted A</b>") == 15
    assert "Kept 3 of 15" in run(f"rank {judge} {gold} --best 0.2 -o best.json").stderr
    assert [d.ratings["A"] for d in reparley.read("best.json")] == [{"2": 3}] * 3
    assert run(f"rank {judge} {gold} --worst 0.2").stdout.split()[:5] == ["Dialogue", "Rating", "A", "S", "E"]
    refused = run(f"predict {judge} {gold} -o run.txt --to uss")
    assert (refused.exit_code, "no room" in refused.stderr) == (2, True)


def test_lift_counts_a_fall_as_a_gain_and_shows_raw_distances(data, tiny, tmp_path):
    sides = data / "train.json", data / "test.json"
    found = reparley.lift("quality", *sides, seeds=2, settings=tiny(steps=10), workers=1, output=tmp_path / "lift")
    assert found.gain == pytest.approx(found.baseline - found.augmented) and found.gain  # noqa: PT018
    assert f"NMD is {found.baseline:.4f} without it" in found.summary
    assert "Neither model beats" not in found.summary
    assert "The best constant" in found.notes[-1]
    assert "NMD (lower is better)" in (tmp_path / "lift" / "curve.svg").read_text()


def test_a_study_calls_the_lower_distance_a_gain(data, tiny, tmp_path):
    arms = {"untrained": {"settings": {"steps": 1}}, "trained": {}}
    design = {"version": 1, "task": "nugget", "train": "train.json", "test": "test.json", "dev_size": 6, "draws": 1}
    file = save(tmp_path / "study.yaml", design | {"settings": tiny(checks=1), "arms": arms})
    found = reparley.study(file, tmp_path / "out", data=data, workers=1)
    untrained, trained = found.rows
    assert (trained.verdict, 0 < trained.result.dev < untrained.result.dev) == ("gain", True)
    assert not any("no arm beats" in note for note in found.notes)
    tables = (tmp_path / "out" / "table.md").read_text()
    assert (f"| {trained.result.score:.4f} | +0." in tables, "| nugget JSD | nugget RNSS |" in tables) == (
        True,
        True,
    )
