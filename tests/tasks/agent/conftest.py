import pytest

import reparley
from toy_bookings import WORDS, toy_bookings


@pytest.fixture(scope="package")
def tiny(tmp_path_factory):
    """The settings of an agent whose bases are all tiny and random."""
    pytest.importorskip("torch")
    from transformers import GPT2Config, GPT2LMHeadModel

    from tiny_models import _byte_pairs
    from tiny_trainees import _WORDS, _save, save_bert, save_t5

    folder = tmp_path_factory.mktemp("bases")
    tokenizer = _byte_pairs([*WORDS, *_WORDS.split()])
    config = GPT2Config(
        vocab_size=len(tokenizer),
        n_embd=32,
        n_layer=1,
        n_head=2,
        initializer_range=0.3,
        bos_token_id=0,
        eos_token_id=2,
    )
    return {
        "base": str(save_t5(folder / "t5", WORDS)),
        "sentence_base": str(_save(folder / "gpt2", GPT2LMHeadModel, config, tokenizer)),
        "session_base": str(save_bert(folder / "bert", WORDS)),
        "frozen": 0,
        "rate": 0.006,
        **dict.fromkeys(["encoder_layers", "decoder_layers", "user_encoder_layers", "user_decoder_layers"], 1),
        "sentence_rate": 0.02,
        "sentence_batch": 12,
        "session_rate": 0.008,
        "session_batch": 24,
        "batch": 12,
        "new_tokens": 16,
        "turns": 8,
        "precision": "fp32",
    }


@pytest.fixture(scope="package")
def agent(tiny, tmp_path_factory):
    """The folder of an agent, a simulator and scorers that have learnt the toy corpus."""
    folder = tmp_path_factory.mktemp("agent") / "model"
    lengths = {"min_steps": 1, "epochs": 12, "user_epochs": 3, "sentence_epochs": 6, "session_epochs": 22}
    reparley.train(
        "agent", toy_bookings(0, 40), folder, settings=tiny | lengths | {"stages": "user,agent,sentence,session"}
    )
    return folder
