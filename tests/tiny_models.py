"""Tiny checkpoints of real architectures, built on the spot."""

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


def _byte_pairs(words=WORDS):
    from tokenizers import ByteLevelBPETokenizer
    from transformers import RobertaTokenizerFast

    learner = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    learner.train_from_iterator([f" {word}" for word in words], 5000, 1, False, specials)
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


SEQ2SEQ = ("bart", "fsmt", "marian", "pegasus", "t5")


def save_seq2seq(folder, architecture, lessons):
    """Save a model that has learnt by heart to turn each text of `lessons` into another. Their words are few."""
    import torch
    from transformers import AutoConfig, AutoModelForSeq2SeqLM

    folder.mkdir(exist_ok=True)
    tokenizer, settings = _SEQ2SEQ[architecture](folder, lessons)
    sizes = {"vocab_size": len(tokenizer), "d_model": 32, "pad_token_id": tokenizer.pad_token_id}
    if architecture != "t5":
        shape = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
        sizes |= {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in shape.items()}
        sizes |= {"dropout": 0.0, "max_position_embeddings": 64, "forced_eos_token_id": None}
    model = _random(AutoModelForSeq2SeqLM, AutoConfig.for_model(architecture, **sizes | settings))
    batch = tokenizer(list(lessons), text_target=list(lessons.values()), padding=True, return_tensors="pt")
    batch.pop("token_type_ids", None)
    if architecture == "fsmt":  # its tokenizer gives the source's ids for the target too
        targets = {token: at for at, token in tokenizer.decoder.items()}
        batch["labels"] = torch.tensor([targets[token] for token in tokenizer.encoder])[batch["labels"]]
    start = torch.full((len(lessons), 1), model.config.decoder_start_token_id)
    batch["decoder_input_ids"] = torch.cat([start, batch["labels"][:, :-1]], dim=1)
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    optimiser = torch.optim.Adam(model.parameters(), 0.004)
    for _ in range(150):
        optimiser.zero_grad()
        model(**batch, use_cache=False).loss.backward()
        optimiser.step()
        if architecture == "marian":  # its decoder starts from zeros, which the padding's embedding stands for
            model.get_input_embeddings().weight.data[tokenizer.pad_token_id] = 0
    return _save(folder, model, tokenizer)


def _words(lessons):
    return sorted({word for pair in lessons.items() for text in pair for word in text.split()})


def _bart(folder, lessons):
    return _byte_pairs(_words(lessons)), {}


def _fsmt(folder, lessons):
    from transformers import FSMTTokenizer

    letters = sorted({letter + end for word in _words(lessons) for letter in word for end in ("", "</w>")})
    for side, order in (("src", letters), ("tgt", letters[::-1])):
        vocabulary = {token: at for at, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *order])}
        (folder / f"vocab-{side}.json").write_text(json.dumps(vocabulary))
    (folder / "merges.txt").write_text("")
    files = [str(folder / name) for name in ("vocab-src.json", "vocab-tgt.json", "merges.txt")]
    sizes = {"src_vocab_size": len(vocabulary), "tgt_vocab_size": len(vocabulary), "init_std": 0.15}
    return FSMTTokenizer(["en", "en"], *files), sizes


def _marian(folder, lessons):
    from sentencepiece import SentencePieceTrainer
    from transformers import MarianTokenizer

    with (folder / "source.spm").open("wb") as file:
        texts = iter([*lessons, *lessons.values()])
        settings = {"model_type": "word", "vocab_size": len(_words(lessons)) + 3, "minloglevel": 2}
        SentencePieceTrainer.train(sentence_iterator=texts, model_writer=file, **settings)
    tokens = ["</s>", "<unk>", *(f"▁{word}" for word in _words(lessons)), "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({token: at for at, token in enumerate(tokens)}))
    tokenizer = MarianTokenizer(*(str(folder / name) for name in ("source.spm", "source.spm", "vocab.json")))
    return tokenizer, {"decoder_start_token_id": tokenizer.pad_token_id, "eos_token_id": 0, "scale_embedding": True}


def _pieces(lessons, *specials):
    return [(piece, 0.0) for piece in ("<pad>", "</s>", *specials, *(f"▁{word}" for word in _words(lessons)))]


def _pegasus(folder, lessons):
    from transformers import PegasusTokenizer

    vocabulary = _pieces(lessons, "<mask_1>", "<mask_2>", "<unk>")
    return PegasusTokenizer(vocab=vocabulary, offset=2), {"activation_function": "relu", "scale_embedding": True}


def _t5(folder, lessons):
    from transformers import T5Tokenizer

    sizes = {"num_layers": 1, "num_heads": 2, "d_kv": 16, "d_ff": 64, "dropout_rate": 0.0}
    return T5Tokenizer(vocab=_pieces(lessons, "<unk>"), extra_ids=0), sizes | {"decoder_start_token_id": 0}


_SEQ2SEQ = dict(zip(SEQ2SEQ, (_bart, _fsmt, _marian, _pegasus, _t5), strict=True))
