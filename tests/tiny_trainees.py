"""Tiny random checkpoints that know the words of a toy corpus, and learn it in a second."""

import string
from random import Random

from builders import dialogue, system, user
from reparley import Corpus

CITIES = "Oslo Bergen Paris Lyon Rome Milan Berlin Bonn Madrid Porto Vienna Prague".split()
DAYS = "Monday Tuesday Wednesday Thursday Friday".split()
_OPENINGS = ("I need a coach to [{}](city) please.", "Can I go to [{}](city)?", "To [{}](city), if you can.")
_ANSWERS = ("On [{}](day).", "I will leave on [{}](day), I think.", "[{}](day) is good.")
_WORDS = "i need a coach to please can go if you on will leave think is good which day booked thank travel city"


def toy_corpus(count, seed=0):
    """Dialogues that name a city, then a day, and then change nothing. No two of one seed have the same text."""
    every = [(o.format(c), a.format(d)) for o in _OPENINGS for c in CITIES for a in _ANSWERS for d in DAYS]
    return Corpus.of(
        dialogue(
            user(opening), system("Which day?"), user(answer), system("Booked."), "Thank you.", id=f"{seed}-{n}"
        )
        for n, (opening, answer) in enumerate(Random(seed).sample(every, count))
    )


def save_bert(folder, words=()):
    """A BERT with a masked-LM head. `words` are those that it should know beside the toy corpus's."""
    from transformers import BertConfig, BertForMaskedLM, BertTokenizerFast

    letters = string.ascii_lowercase + string.digits
    known = sorted({*map(str.lower, _vocabulary(words)), *letters, *string.punctuation})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *known, *(f"##{letter}" for letter in letters)]
    tokenizer = BertTokenizerFast(vocab={piece: at for at, piece in enumerate(pieces)})
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=130,
        initializer_range=0.1,
    )
    return _save(folder, BertForMaskedLM, config, tokenizer)


def save_t5(folder, words=()):
    from transformers import T5Config, T5ForConditionalGeneration, T5TokenizerFast

    known = sorted({f"▁{form}" for word in _vocabulary(words) for form in (word, word.capitalize())})
    pieces = ["<pad>", "</s>", "<unk>", "▁", *string.printable.strip(), *known]
    sentinels = [f"<extra_id_{number}>" for number in reversed(range(100))]
    tokenizer = T5TokenizerFast(vocab=[(piece, -1.0) for piece in (*pieces, *sentinels)])
    config = T5Config(
        vocab_size=len(tokenizer), d_model=48, d_kv=12, d_ff=96, num_layers=2, num_heads=4, decoder_start_token_id=0
    )
    return _save(folder, T5ForConditionalGeneration, config, tokenizer)


def _vocabulary(words):
    return [*_WORDS.split(), *CITIES, *DAYS, *words]


def _save(folder, kind, config, tokenizer):
    from reparley.training.hardware import seeded

    with seeded(0):
        kind(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
