"""Tiny random checkpoints of real architectures, built on the spot."""

import json
import string

from reparley.methods.contextual import VOCABULARY

ARCHITECTURES = ("roberta", "xlm-roberta", "bert", "distilbert")
WORDS = sorted(VOCABULARY | {word.capitalize() for word in VOCABULARY})


def save_masked_lm(folder, architecture="roberta", seed=0, spread=0.02):
    """Save a masked LM that knows the contextual methods' words. The higher `spread`, the stronger its opinions."""
    from transformers import AutoModelForMaskedLM

    return _save(folder, *_encoder(AutoModelForMaskedLM, architecture, seed, initializer_range=spread))


def save_judge(folder, architecture="roberta", leaning=10.0, spread=0.02, label="entailment"):
    """Save an entailment model. It accepts everything, or nothing if `leaning` is as far below zero."""
    from transformers import AutoModelForSequenceClassification

    settings = {"initializer_range": spread, "id2label": {0: "contradiction", 1: label, 2: "neutral"}}
    model, tokenizer = _encoder(AutoModelForSequenceClassification, architecture, 0, **settings)
    getattr(model.classifier, "out_proj", model.classifier).bias.data[1] = leaning
    return _save(folder, model, tokenizer)


def _encoder(kind, architecture, seed, **settings):
    from transformers import AutoConfig

    tokenizer = _TOKENIZERS[architecture]()
    inner = "hidden_dim" if architecture == "distilbert" else "intermediate_size"
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=130,
        pad_token_id=tokenizer.pad_token_id,
        **{inner: 64},
        **settings,
    )
    return _random(kind, config, seed), tokenizer


def _random(kind, config, seed=0):
    import torch

    with torch.random.fork_rng():
        torch.manual_seed(seed)
        return kind.from_config(config)


def _save(folder, model, tokenizer):
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def _byte_pairs():
    from tokenizers import ByteLevelBPETokenizer
    from transformers import RobertaTokenizerFast

    learner = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    learner.train_from_iterator([f" {word}" for word in WORDS], 5000, 1, False, specials)
    model = json.loads(learner.to_str())["model"]
    return RobertaTokenizerFast(vocab=model["vocab"], merges=[tuple(pair) for pair in model["merges"]])


def _unigrams():
    from transformers import XLMRobertaTokenizerFast

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *string.printable.strip(), *(f"▁{word}" for word in WORDS)]
    return XLMRobertaTokenizerFast(vocab=[(piece, -1.0) for piece in (*pieces, "<mask>")])


def _word_pieces():
    from transformers import BertTokenizerFast

    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted({*VOCABULARY, *letters, *string.punctuation})]
    return BertTokenizerFast(vocab={piece: at for at, piece in enumerate(pieces + [f"##{c}" for c in letters])})


_TOKENIZERS = dict(zip(ARCHITECTURES, (_byte_pairs, _unigrams, _word_pieces, _word_pieces), strict=True))
