"""The settings of the span tracker."""

from typing import Literal

from reparley.training.settings import ENCODER, Count, Fraction, Positive, Settings, Whole

Context = Literal["acts", "text", "both"]


class SpanSettings(Settings, frozen=True, kw_only=True):
    base: str = ENCODER
    epochs: Positive = 4.0
    min_steps: Count = 320
    rate: Positive = 3e-4
    head_rate: Positive = 2e-3
    """The peak learning rate of all that is not pretrained."""
    frozen: Whole = 2
    """The encoder's lowest layers that are not trained. Its embeddings never are."""
    dropout: Fraction = 0.0
    tokens: Count = 256
    context: Literal["auto"] | Context = "auto"
    """What is read of the system's turn. `auto` is `acts` if they say all that it does, as in SGD; else `both`."""
