"""Where in a Transformers network a parameter lies, told from its name."""

import re

_LAYER = re.compile(r"(?:^|\.)(?:layers?|block)\.(\d+)\.")
_EMBEDDING = re.compile(r"embed|(?:^|\.)shared\.")


def layer_of(parameter: str) -> int | None:
    """Its layer, counted from 0; None if it lies below or above them all."""
    return int(found[1]) if (found := _LAYER.search(parameter)) else None


def is_embedding(parameter: str) -> bool:
    return _EMBEDDING.search(parameter) is not None
