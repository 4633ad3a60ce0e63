import shutil
import subprocess
import sys

import pytest

pytest.importorskip("ctranslate2")

import numpy as np
import torch
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer

from reparley.backends.masked_lm import load
from reparley.errors import ReparleyError
from tiny_models import ARCHITECTURES, save_masked_lm

WORDS = frozenset("want need like please just the their can could really".split())


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.usefixtures("tiny_masked_lm", "either_arithmetic")
def test_predictions_agree_with_transformers(architecture, tmp_path):
    folder = save_masked_lm(tmp_path, architecture, spread=0.2)
    model, tokenizer = AutoModelForMaskedLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    fast = load(str(folder), WORDS)
    clozes = [("can you tell me the address", [(8, 8), (16, 19)]), ("we need it", [(3, 7)])]
    for shares, masked in zip(fast.fill(clozes), ["can you _ tell me _ address", "we _ it"], strict=True):
        pieces = [tokenizer.encode(piece, add_special_tokens=False) for piece in masked.split(" _")]
        ids = [token for piece in pieces for token in (tokenizer.mask_token_id, *piece)][1:]
        ids = torch.tensor([tokenizer.cls_token_id, *ids, tokenizer.sep_token_id])
        logits = model(ids[None]).logits[0, ids == tokenizer.mask_token_id].detach().numpy()
        spellings = [
            tokenizer([f" {w}", f" {w.title()}"], add_special_tokens=False).input_ids for w in fast.columns
        ]
        expected = np.stack([logits[:, np.ravel(tokens)].max(axis=1) for tokens in spellings], axis=1)
        expected -= expected.max(axis=1, keepdims=True)
        assert expected.min() < -1.5
        np.testing.assert_allclose(np.log(shares), expected, atol=0.2)


@pytest.mark.usefixtures("tiny_masked_lm")
def test_each_output_belongs_to_its_own_input(tmp_path):
    model = load(str(save_masked_lm(tmp_path, spread=0.2)), WORDS)
    clozes = [(f"we need {'it ' * (n * 7 % 40)}at {n}", [(3, 7), (8, 8)][: 1 + n % 2]) for n in range(64)]
    together = model.fill(clozes)
    for cloze, shares in zip(clozes, together, strict=True):
        np.testing.assert_allclose(shares, model.fill([cloze])[0], atol=0.02)
    assert len({shares[0].tobytes() for shares in together}) == len(clozes)


def test_only_whole_words_are_offered(tiny_masked_lm):
    assert list(load(str(tiny_masked_lm), frozenset({"need", "xylophone"})).columns) == ["need"]


def test_odd_inputs(tiny_masked_lm):
    model, long = load(str(tiny_masked_lm), WORDS), "we need it " * 500
    clozes = [("<mask> </s> we need 🍕", [(15, 19)]), (long, [(3, 7), (len(long) - 3, len(long) - 1)]), ("", [])]
    assert [len(shares) for shares in model.fill(clozes)] == [1, 1, 0]
    assert model.fill([]) == []


def test_a_cached_run_imports_no_torch(tiny_masked_lm):
    load(str(tiny_masked_lm), WORDS)
    script = (
        "import sys; from reparley.backends.masked_lm import load\n"
        "load(sys.argv[1], frozenset({'need'})).fill([('we need it', [(3, 7)])])\n"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tiny_masked_lm], check=True)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: AutoModel.from_pretrained(folder).save_pretrained(folder), "not a masked language model"),
        (lambda folder: (folder / "config.json").write_text('{"model_type": "gpt2"}'), "gpt2 model cannot be used"),
        (lambda folder: (folder / "config.json").write_text("{"), "cannot load the model"),
        (lambda folder: (folder / "model.safetensors").write_text("torn"), "cannot load the model"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer"),
    ],
)
def test_an_unusable_checkpoint_is_named(tiny_masked_lm, tmp_path, damage, message):
    damage(folder := shutil.copytree(tiny_masked_lm, tmp_path / "damaged"))
    with pytest.raises(ReparleyError, match=f"damaged.*{message}"):
        load(str(folder), WORDS)


def test_a_sound_conversion_that_cannot_be_opened_says_what_to_delete(tiny_masked_lm, tmp_path, monkeypatch):
    monkeypatch.setenv("REPARLEY_CACHE", str(tmp_path))
    load(str(tiny_masked_lm), WORDS)
    [encoder] = tmp_path.rglob("model.bin")
    monkeypatch.setattr("ctranslate2.Encoder", None)
    with pytest.raises(ReparleyError, match=f"Delete {encoder.parent}"):
        load(str(tiny_masked_lm), WORDS - {"want"})
