"""BLEU and ROUGE of responses, as sums that can be added over a corpus. They need the `score` extra."""

from collections.abc import Callable
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sacrebleu.metrics.bleu import BLEU

ROUGES = {"rouge_1": "rouge1", "rouge_2": "rouge2", "rouge_l": "rougeL"}
_ORDERS = range(1, 5)


def overlap(reference: str, text: str) -> dict[str, float]:
    """The n-gram counts of BLEU and the F-measures of ROUGE, for one response."""
    rouges = _rouge().score(reference, text) if text.strip() else {}
    return ngrams(reference, text) | {name: rouges[theirs].fmeasure for name, theirs in ROUGES.items() if rouges}


def ngrams(reference: str, text: str) -> dict[str, float]:
    """BLEU's counts alone. ROUGE takes longer, and its stemmer a second or two to import."""
    if not text.strip():  # It still counts toward the brevity penalty.
        return {"reference_words": len(_bleu().tokenizer(reference.rstrip()).split())}
    grams = _bleu().corpus_score([text], [[reference]])
    return {
        "words": grams.sys_len,
        "reference_words": grams.ref_len,
        **{f"{n}-grams": grams.totals[n - 1] for n in _ORDERS},
        **{f"right_{n}-grams": grams.counts[n - 1] for n in _ORDERS},
    }


def bleu(total: Callable[[str], int]) -> float:
    """sacreBLEU's corpus BLEU-4, from 0 to 1, given the sum of each of the counts of `ngrams`."""
    if not total("words"):
        return 0.0
    right, found = ([total(f"{kind}{n}-grams") for n in _ORDERS] for kind in ("right_", ""))
    score = _bleu().compute_bleu(right, found, total("words"), total("reference_words"), "exp").score
    return min(score / 100, 1.0)


@cache
def _bleu() -> "BLEU":
    from sacrebleu.metrics.bleu import BLEU

    return BLEU()


@cache
def _rouge() -> Any:
    """rouge-score's own scorer with stemming, which stems each word only once."""
    from nltk.stem.porter import PorterStemmer
    from rouge_score.rouge_scorer import RougeScorer
    from rouge_score.tokenize import tokenize

    stemmer = SimpleNamespace(stem=lru_cache(maxsize=1 << 16)(PorterStemmer().stem))
    return RougeScorer(list(ROUGES.values()), tokenizer=SimpleNamespace(tokenize=lambda t: tokenize(t, stemmer)))
