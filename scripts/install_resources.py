"""Installs WordNet and spaCy's small English pipeline into this Python's environment, where they are missing.

    .venv/bin/python scripts/install_resources.py

Debian's and conda-forge's packages are used where `apt-get` and `micromamba` are at hand, since CI can reach
those; otherwise the makers' own downloaders. Nothing outside the environment changes, and root is not needed.
"""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from reparley.backends.spacy_pipeline import ENGLISH
from reparley.backends.wordnet import load_wordnet
from reparley.errors import ReparleyError

NLTK_DATA = Path(sys.prefix, "nltk_data")


def run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def wordnet_from_debian(scratch: Path) -> None:
    (scratch / "lists" / "partial").mkdir(parents=True)
    apt = ("apt-get", "-qq", "-o", f"Dir::State::Lists={scratch / 'lists'}", "-o", f"Dir::Cache={scratch}")
    run(*apt, "update")
    run(*apt, "download", "wordnet-base", "wordnet-sense-index", cwd=scratch)
    for package in scratch.glob("*.deb"):
        run("dpkg-deb", "--extract", package, scratch)
    shutil.copytree(scratch / "usr/share/wordnet", NLTK_DATA / "corpora/wordnet", dirs_exist_ok=True)


def wordnet_from_nltk(scratch: Path) -> None:
    run(sys.executable, "-m", "pip", "install", "--quiet", "--target", scratch, "nltk")
    run(sys.executable, "-m", "nltk.downloader", "--exit-on-error", "--dir", NLTK_DATA, "wordnet", cwd=scratch)


def pipeline_from_conda_forge(scratch: Path) -> None:
    prefix, package = scratch / "pipeline", f"spacy-model-{ENGLISH}=3.8.0"
    run(
        "micromamba",
        "create",
        "-qy",
        "-p",
        prefix,
        "--override-channels",
        "-c",
        "conda-forge",
        "--no-deps",
        package,
    )
    for folder in prefix.glob(f"{ENGLISH}*"):  # the package and its dist-info, as pip would leave them
        shutil.copytree(folder, Path(sysconfig.get_path("purelib"), folder.name), dirs_exist_ok=True)


def pipeline_from_spacy(scratch: Path) -> None:
    run(sys.executable, "-m", "spacy", "download", ENGLISH, cwd=scratch)


def has_wordnet() -> bool:
    try:
        load_wordnet()
    except ReparleyError:
        return False
    return True


def install(name: str, installer: Callable[[Path], None]) -> None:
    print(f"Installing {name}", file=sys.stderr)
    with TemporaryDirectory() as scratch:
        try:
            installer(Path(scratch))
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"{name} could not be installed: {error}")


def main() -> None:
    if not has_wordnet():
        install("WordNet", wordnet_from_debian if shutil.which("apt-get") else wordnet_from_nltk)
    if not find_spec(ENGLISH):
        install(ENGLISH, pipeline_from_conda_forge if shutil.which("micromamba") else pipeline_from_spacy)


if __name__ == "__main__":
    main()
