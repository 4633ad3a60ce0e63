import pytest

pytest.importorskip("transformers")

import torch
from msgspec.structs import replace
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer

import reparley
from builders import dialogue, trip
from reparley import Corpus, InputError, ReparleyError, Turn
from reparley.training.checkpoint import Checkpoint
from reparley.training.hardware import seeded
from reparley.training.language import filling_loss
from reparley.training.pretraining.restorer import PretrainSettings, Restorer
from tiny_trainees import toy_corpus

GENERAL = Corpus.of([trip()])


@pytest.fixture(scope="module")
def headless(tiny_bert, tmp_path_factory):
    """An encoder without a masked-LM head, as sentence encoders ship."""
    folder = tmp_path_factory.mktemp("headless")
    with seeded(0):
        AutoModel.from_pretrained(tiny_bert).save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(folder)
    return folder


def quick(base, **changes):
    return {
        "base": str(base),
        "steps": 3,
        "head_steps": 3,
        "batch": 16,
        "rate": 5e-3,
        "precision": "fp32",
    } | changes


def held_out_loss(base, objective):
    learner = Restorer(PretrainSettings(base=str(base)), objective).eval()
    with seeded(0), torch.no_grad():
        return learner.loss(list(learner.examples(list(toy_corpus(40, seed=1))))).item()


def stages(card):
    return [*stages(card.start), (card.model, card.steps)] if card else []


def weights(folder):
    return (folder / "base" / "model.safetensors").read_bytes()


@pytest.mark.parametrize("objective", ["span", "token"])
@pytest.mark.parametrize("kind", ["tiny_bert", "tiny_t5"])
def test_it_learns_to_restore_text(kind, objective, request, tmp_path):
    base, before = request.getfixturevalue(kind), torch.get_rng_state()
    card = reparley.pretrain(toy_corpus(40), tmp_path / "m", objective=objective, settings=quick(base, steps=60))
    assert torch.equal(torch.get_rng_state(), before)
    assert stages(card) == [(f"task-{objective}", 60)]
    assert held_out_loss(tmp_path / "m", objective) < 0.8 * held_out_loss(base, objective)


@pytest.mark.parametrize(("kind", "tracker"), [("tiny_bert", "span"), ("tiny_t5", "t5")])
def test_its_folder_is_a_base(kind, tracker, request, tmp_path):
    first = reparley.pretrain(GENERAL, tmp_path / "a", settings=quick(request.getfixturevalue(kind)))
    assert reparley.pretrain(toy_corpus(4), tmp_path / "b", settings=quick(tmp_path / "a")).start == first
    settings = {"base": str(tmp_path / "b"), "steps": 1, "rate": 1e-12}
    network = reparley.train("state", toy_corpus(4), model=tracker, settings=settings).network.backbone.network
    saved = load_file(tmp_path / "b" / "base" / "model.safetensors")
    name, weight = next((name, w) for name, w in network.named_parameters() if "ttention" in name)
    assert torch.allclose(weight, saved.get(name, saved.get(f"bert.{name}")), atol=1e-7)
    with pytest.raises(InputError, match="only pretrained"):
        reparley.load(tmp_path / "b")


def test_a_fresh_head_learns_before_the_encoder_is_touched(headless, tmp_path):
    settings = quick(headless, head_steps=60, head_rate=1e-2, steps=1, rate=1e-12)
    card = reparley.pretrain(toy_corpus(40), tmp_path / "m", settings=settings)
    assert stages(card) == [("head-span", 60), ("task-span", 1)]
    assert held_out_loss(tmp_path / "m", "span") < 0.9 * held_out_loss(headless, "span")
    before, after = load_file(headless / "model.safetensors"), load_file(tmp_path / "m/base/model.safetensors")
    assert all(torch.allclose(w, after[f"bert.{name}"]) for name, w in before.items() if "encoder" in name)


@pytest.mark.parametrize("stop", [2, 6, 9])
def test_a_rerun_goes_on_from_any_stage(stop, headless, tmp_path, monkeypatch):
    def run(name, progress):
        settings = quick(headless, domain_steps=4)
        return reparley.pretrain(
            toy_corpus(4), tmp_path / name, domain=GENERAL, settings=settings, progress=progress
        )

    def interrupt(done, total):
        if done == stop:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint.__init__, "__defaults__", (0.0,))
    assert stages(run("whole", None)) == [("head-span", 3), ("domain-span", 4), ("task-span", 3)]
    with pytest.raises(KeyboardInterrupt):
        run("cut", interrupt)
    assert not (tmp_path / "cut").exists()
    reports = []
    run("cut", lambda *report: reports.append(report))
    assert reports == [(done, 10) for done in range(stop + 1, 11)]
    assert weights(tmp_path / "cut") == weights(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut", "whole"]


def test_held_out_dialogues_and_system_prompts_are_not_learnt(tiny_bert, tmp_path):
    prompted = replace(trip(), turns=(Turn("instructions", "Be good."), *trip().turns))
    reparley.pretrain([prompted, trip("test", "Bonn", held_out=True)], tmp_path / "a", settings=quick(tiny_bert))
    reparley.pretrain([trip()], tmp_path / "b", settings=quick(tiny_bert))
    assert weights(tmp_path / "a") == weights(tmp_path / "b")


def test_the_head_at_hidden_positions_gives_the_loss_of_the_whole_head(tiny_bert):
    backbone = Restorer(PretrainSettings(base=tiny_bert), "token").eval().backbone
    tokens, targets = torch.tensor([[2, 4, 9, 3], [2, 4, 3, -1]]), torch.tensor([[-1, 8, -1, -1], [-1, 7, -1, -1]])
    whole = backbone.network(**backbone.inputs(tokens), labels=targets.masked_fill(targets < 0, -100)).loss
    assert torch.allclose(filling_loss(backbone, tokens, targets), whole)


def test_one_word_in_a_text_file_is_enough(tiny_bert, tmp_path):
    (tmp_path / "lines.txt").write_text("Oslo\n")
    card = reparley.pretrain(tmp_path / "lines.txt", tmp_path / "m", settings=quick(tiny_bert, batch=1))
    assert card.loss > 0
    assert card.data.files == ("lines.txt",)


def test_bad_input_is_refused_before_any_training(tiny_bert, tmp_path):
    def run(corpus=GENERAL, **options):
        options.setdefault("settings", quick(tiny_bert))
        reparley.pretrain(corpus, tmp_path / "m", progress=lambda *_: pytest.fail("it trained"), **options)

    with pytest.raises(ReparleyError, match="did you mean 'span'"):
        run(objective="spans")
    with pytest.raises(ReparleyError, match="unknown setting"):
        run(settings={"window": 3})
    with pytest.raises(InputError, match="no text to pretrain on"):
        run([dialogue(" "), trip(held_out=True)], domain=GENERAL)
    reparley.pretrain(GENERAL, tmp_path / "m", settings=quick(tiny_bert))
    with pytest.raises(InputError, match="already exists"):
        run()
    with pytest.raises(InputError, match="the output is an input"):
        run(settings=quick(tmp_path / "m"), force=True)
