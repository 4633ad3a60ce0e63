"""The public corpora that can be downloaded from their makers, and the cache that keeps them."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reparley.backends import home
from reparley.backends.archive import ArchiveError, unpack
from reparley.backends.download import download
from reparley.backends.progress import OpenProgress
from reparley.errors import ReparleyError, unknown

HOST = "https://github.com"
_MULTIWOZ = "fe0c8e65cfcd8462bd33c86e35f21addc84ca82b"
_SHARE_ALIKE = "; augmented copies that you publish must be under the same terms"


class Release(NamedTuple):
    """A corpus as its makers publish it."""

    title: str
    licence: str
    repository: str
    archive: str
    """The zip file's address within the repository."""
    keep: Mapping[str, str]
    """How the names of the wanted files begin in the archive → how they begin in the cache."""
    training: str
    """The file or folder to give to `augment`."""

    @property
    def home(self) -> str:
        return f"{HOST}/{self.repository}"

    def place(self, name: str) -> str | None:
        return next((new + name.removeprefix(old) for old, new in self.keep.items() if name.startswith(old)), None)


CORPORA = {
    "sgd": Release(
        "Schema-Guided Dialogue (Rastogi et al., 2020)",
        "CC BY-SA 4.0" + _SHARE_ALIKE,
        "google-research-datasets/dstc8-schema-guided-dialogue",
        "archive/e852981ae34990f4358979625854259302feaa78.zip",
        {name: name for name in ("train/", "dev/", "test/", "LICENSE", "README")},
        "train",
    ),
    "multiwoz-2.1": Release(
        "MultiWOZ 2.1 (Budzianowski et al., 2018; Eric et al., 2020)",
        "MIT",
        "budzianowski/multiwoz",
        f"raw/{_MULTIWOZ}/data/MultiWOZ_2.1.zip",
        {"": ""},
        "data.json",
    ),
    "multiwoz-2.2": Release(
        "MultiWOZ 2.2 (Budzianowski et al., 2018; Zang et al., 2020)",
        "MIT",
        "budzianowski/multiwoz",
        f"archive/{_MULTIWOZ}.zip",
        {"data/MultiWOZ_2.2/": "", "db/": "db/", "LICENSE": "LICENSE"},
        "train",
    ),
    "multiwoz-2.4": Release(
        "MultiWOZ 2.4 (Budzianowski et al., 2018; Ye et al., 2022)",
        "MIT",
        "smartyfh/MultiWOZ2.4",
        "raw/main/data/MULTIWOZ2.4.zip",
        {"": ""},
        "data.json",
    ),
    "dstc11": Release(
        "DSTC11 Track 5 (Zhao et al., 2023)",
        "CDLA-Sharing 1.0" + _SHARE_ALIKE,
        "alexa/dstc11-track5",
        "archive/1419e96d613870703399309c46c7e33cba558199.zip",
        {"data/": "", "DATALICENSE": "DATALICENSE"},
        "train",
    ),
}


def release(corpus: str) -> Release:
    """What is known of a corpus without downloading it, such as its licence."""
    if corpus not in CORPORA:
        raise ReparleyError(f"{unknown('corpus', corpus, ())}; choose from {', '.join(CORPORA)}")
    return CORPORA[corpus]


def fetch(corpus: str, *, mirror: str | None = None, progress: OpenProgress | None = None) -> Path:
    """The folder of a public corpus in the cache, downloaded unless it is there. It appears whole or not at all.

    Args:
        corpus: `sgd`, `multiwoz-2.1`, `multiwoz-2.2`, `multiwoz-2.4` or `dstc11`.
        mirror: An address to use in place of `https://github.com`.
        progress: Called with the bytes downloaded and their total, if that is known.
    """
    wanted, folder = release(corpus), home.root() / "corpora" / corpus
    if mirror is not None and not mirror.startswith(("https://", "http://")):
        raise ReparleyError(f"--mirror must be an address that starts with https:// or http://, not {mirror!r}")
    if folder.is_dir():
        return folder
    url = f"{(mirror or HOST).rstrip('/')}/{wanted.repository}/{wanted.archive}"
    archive = folder.with_name(f"{corpus}.zip")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        if not archive.exists():
            download(url, archive, progress)
        home.make_whole(folder, partial(_install, archive, wanted))
    except ArchiveError as error:
        archive.unlink()
        raise ReparleyError(f"the download from {url} was discarded: {error}") from None
    except OSError as error:
        if not folder.is_dir():  # otherwise another run got there first
            raise home.no_room(corpus, folder.parent, error.strerror) from error
    archive.unlink(missing_ok=True)
    return folder


def _install(archive: Path, wanted: Release, folder: Path) -> None:
    unpack(archive, folder, wanted.place)
    if not (folder / wanted.training).exists():
        raise ArchiveError(f"it has no {wanted.training}, so its makers may have moved things")
