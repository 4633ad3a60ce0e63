"""The settings that all rating models share."""

from typing import ClassVar, Literal

from reparley.training.settings import Count, Fraction, Settings

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class RaterSettings(Settings, frozen=True, kw_only=True):
    of_running: ClassVar[tuple[str, ...]] = (*Settings.of_running, "decide")

    base: str = MULTILINGUAL
    loss: Literal["ordinal", "softmax", "sigmoid"] = "ordinal"
    smoothing: Fraction = 0.0
    """The share of each target that is spread evenly over its labels."""
    aside: Fraction = 1.0
    """The weight of the other task's ratings, where the data has them."""
    actions: Fraction = 0.1
    """The weight of the turns' actions."""
    decide: bool = True
    """Whether predictions are thinned and sharpened to suit the task's measures."""
    dropout: Fraction = 0.2
    tokens: Count = 128
