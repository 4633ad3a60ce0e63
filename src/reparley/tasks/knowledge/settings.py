"""The settings of the knowledge models. Those without a stage's name in front are the selector's too."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from reparley.guard.meaning import JUDGE
from reparley.training.settings import ENCODER, Count, Fraction, Positive, Whole
from reparley.training.staged import StagedSettings

Logit = Annotated[float, Meta(ge=-1e6, le=1e6)]
Decoding = Literal["consensus", "beam", "greedy", "sample", "contrastive"]


class KnowledgeSettings(StagedSettings, frozen=True, kw_only=True):
    """An epoch is as many examples as there are turns that seek knowledge."""

    order: ClassVar[tuple[str, ...]] = ("detect", "select", "generate")
    of_running: ClassVar[tuple[str, ...]] = (
        *StagedSettings.of_running,
        *("stages", "detect_threshold", "matching", "threshold", "floor"),
        *("decoding", "new_tokens", "beams", "length_penalty", "samples", "temperature", "top_p", "alpha", "k"),
        *("judge", "support"),
    )

    base: str = "sentence-transformers/all-mpnet-base-v2"
    """It finds aspects that training never asked about far better than a small encoder."""
    epochs: Positive = 1.0
    min_steps: Count = 120
    batch: Count = 4
    rate: Positive = 7e-5
    head_rate: Positive = 3e-3
    frozen: Whole = 6
    dropout: Fraction = 0.0
    turns: Count = 1
    """How many are read, back from the question."""
    tokens: Count = 96

    detect_base: str = ENCODER
    detect_epochs: Positive = 5.0
    detect_batch: Count = 32
    detect_rate: Positive = 2e-4
    detect_frozen: Whole = 2
    detect_turns: Count = 1
    detect_tokens: Count = 96
    faqs: Fraction = 0.3
    """For each question of the corpus, how many of the knowledge base's own the detector also learns from."""
    detect_threshold: Logit = -1.5
    """Below even odds: other turns are much alike, and a question of a new kind looks like neither class."""

    matching: Literal["names", "paper"] = "names"
    threshold: Logit | Literal["tuned"] = -0.5
    """Snippets that score above it are selected."""
    floor: Logit = -2.0
    """If none is, the best one is still selected, unless it scores below this."""

    generate_base: str = "facebook/bart-base"
    generate_epochs: Positive = 2.0
    generate_batch: Count = 8
    generate_rate: Positive = 1e-4
    generate_warmup: Fraction = 0.1
    generate_turns: Count = 1
    generate_tokens: Count = 320
    decoding: Decoding = "consensus"
    new_tokens: Count = 60
    beams: Annotated[int, Meta(ge=1, le=64)] = 4
    length_penalty: Annotated[float, Meta(ge=0, le=10)] = 1.0
    samples: Annotated[int, Meta(ge=2, le=64)] = 8
    temperature: Positive = 0.7
    top_p: Fraction = 0.9
    alpha: Fraction = 0.4
    k: Annotated[int, Meta(ge=1, le=64)] = 4

    judge: str = JUDGE
    support: Fraction = 0.2
    """In a chat, a response is withheld unless the judge's chance that its snippets entail it is above this."""


class CrossEncoderSettings(KnowledgeSettings, frozen=True, kw_only=True):
    """The organisers' baseline, with their accumulated batches as one."""

    base: str = "microsoft/deberta-v3-base"
    epochs: Positive = 3.0
    batch: Count = 8
    rate: Positive = 3e-5
    head_rate: Positive = 3e-5
    frozen: Whole = 0
    dropout: Fraction = 0.1
    turns: Count = 100
    tokens: Count = 510

    detect_base: str = "microsoft/deberta-v3-base"
    detect_epochs: Positive = 20.0
    detect_batch: Count = 16
    detect_rate: Positive = 3e-5
    detect_frozen: Whole = 0
    detect_turns: Count = 100
    detect_tokens: Count = 510
    faqs: Fraction = 0.0
    detect_threshold: Logit = 0.0

    matching: Literal["names", "paper"] = "paper"
    threshold: Logit | Literal["tuned"] = "tuned"
    floor: Logit = 5.0

    generate_epochs: Positive = 10.0
    generate_batch: Count = 16
    generate_rate: Positive = 3e-5
    generate_warmup: Fraction = 0.2
    generate_turns: Count = 100
    generate_tokens: Count = 766
    decoding: Decoding = "beam"
    beams: Annotated[int, Meta(ge=1, le=64)] = 5
