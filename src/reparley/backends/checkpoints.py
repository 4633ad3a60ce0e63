"""Finds a model's files, in a folder or on the Hugging Face hub. Only safetensors, never pickles or code."""

from pathlib import Path

from huggingface_hub import get_repo_discussions, snapshot_download

from reparley.errors import ReparleyError

_WEIGHTS = "model*.safetensors"
_FILES = [
    _WEIGHTS,
    "model.safetensors.index.json",
    "config.json",
    "*token*.json",
    "vocab.*",
    "merges.txt",
    "*.model",
    "*.spm",
    "vocab-*.json",
    "target_vocab.json",
]
_CONVERTER = "SFconvertbot"
"""The hub's own account, which offers safetensors for older models, OPUS-MT among them, in a pull request."""


def locate(model: str) -> Path:
    """The folder of a model that is named by folder or hub id. The network is used only if it is not on disk."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        if folder.is_absolute() or model.startswith("."):
            raise ReparleyError(f"model {model!r}: no such folder")
        folder = _downloaded(model) or _download(model)
    if not _is_whole(folder):
        raise ReparleyError(
            f"model {model!r} needs config.json and model.safetensors; pickled weights are never loaded. "
            "Transformers' save_pretrained writes both"
        )
    return folder.resolve()


def files(folder: Path) -> list[Path]:
    """The files that make a model what it is."""
    return sorted({file for pattern in _FILES for file in folder.glob(pattern)})


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob(_WEIGHTS))


def _downloaded(model: str) -> Path | None:
    try:
        folder = Path(snapshot_download(model, allow_patterns=_FILES, local_files_only=True))
    except (OSError, ValueError):
        return None
    return next(filter(_is_whole, (folder, *sorted(folder.parent.glob("*")))), None)  # or the converter's revision


def _download(model: str) -> Path:
    try:
        folder = Path(snapshot_download(model, allow_patterns=_FILES))
        if not _is_whole(folder):
            for offer in get_repo_discussions(model, author=_CONVERTER, discussion_type="pull_request"):
                return Path(snapshot_download(model, revision=offer.git_reference, allow_patterns=_FILES))
        return folder
    except Exception as error:  # the hub's client passes on the errors of whichever HTTP library it uses
        include = " ".join(f'--include "{pattern}"' for pattern in _FILES)
        raise ReparleyError(
            f"model {model!r} is not a folder and could not be downloaded ({type(error).__name__}). "
            f"Check its name, or with a connection run: hf download {model} {include}"
        ) from error
