"""Finds a model's files, in a folder or on the Hugging Face hub. Only safetensors, never pickles or code."""

from pathlib import Path

from huggingface_hub import snapshot_download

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
]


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
    return folder if _is_whole(folder) else None


def _download(model: str) -> Path:
    try:
        return Path(snapshot_download(model, allow_patterns=_FILES))
    except Exception as error:  # the hub's client passes on the errors of whichever HTTP library it uses
        include = " ".join(f'--include "{pattern}"' for pattern in _FILES)
        raise ReparleyError(
            f"model {model!r} is not a folder and could not be downloaded ({type(error).__name__}). "
            f"Check its name, or with a connection run: hf download {model} {include}"
        ) from error
