"""Checks that an optional extra is installed, without the cost of importing it."""

from importlib.util import find_spec

from reparley.errors import ReparleyError

_MODULES = {
    "neural": """
        ctranslate2 huggingface_hub numpy sacremoses safetensors sentencepiece tokenizers torch transformers
    """.split(),
    "cluster": ["distributed"],
    "meteor": ["pycocoevalcap"],
    "score": ["rouge_score", "sacrebleu"],
    "spacy": ["spacy"],
    "train": """
        ctranslate2 huggingface_hub matplotlib numpy optuna safetensors tokenizers torch transformers
    """.split(),
}
_MODULES["train"] += _MODULES["score"]
_MODULES["llm"] = ["openai", *_MODULES["neural"]]  # the guard on meaning needs its model


def require(extra: str, user: str) -> None:
    """Raise `ReparleyError`, with the command that mends it, unless `user` can have all that `extra` installs."""
    if missing := [module for module in _MODULES[extra] if find_spec(module) is None]:
        raise ReparleyError(
            f"{user} needs the {extra} extra ({missing[0]} is not installed). "
            f'In the clone of reparley, run: pip install ".[{extra}]"'
        )
