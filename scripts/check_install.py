"""Installs reparley as a user would, in a new environment outside the checkout, and runs the main job there.

    python scripts/check_install.py                 # from a wheel, with no extra
    python3.13 scripts/check_install.py --git --latest --extras score,spacy

It needs only the standard library, and tests the Python that runs it.
"""

import json
import os
import shutil
import subprocess
import sys
import venv
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

ROOT = Path(__file__).resolve().parents[1]
MOST_MEGABYTES = 150


class Sandbox:
    """A virtual environment and a working folder, from which the checkout cannot be imported."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.environment = folder, folder / "venv"
        venv.create(self.environment, with_pip=True, symlinks=os.name != "nt")

    def run(self, program: str, *arguments: str | Path) -> str:
        command = [self.environment / ("Scripts" if os.name == "nt" else "bin") / program, *arguments]
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{done.stdout}{done.stderr}`{' '.join(map(str, command))}` exited with {done.returncode}")
        return done.stdout

    def megabytes(self) -> float:
        """Of the whole environment, pip and bytecode included."""
        return sum(file.lstat().st_size for file in self.environment.rglob("*")) / 1e6


def build_wheel(sandbox: Sandbox) -> Path:
    sandbox.run("pip", "wheel", "--no-deps", "--wheel-dir", "dist", ROOT)
    [wheel] = (sandbox.folder / "dist").iterdir()
    source = ROOT / "src"
    files = (file for file in (source / "reparley").rglob("*") if file.is_file() and file.suffix != ".pyc")
    with ZipFile(wheel) as archive:
        if missing := {file.relative_to(source).as_posix() for file in files}.difference(archive.namelist()):
            sys.exit(f"The wheel lacks {', '.join(sorted(missing))}")
    return wheel


def augment(sandbox: Sandbox, output: str, *options: str) -> int:
    """Copy the demo corpus and check the copies, of which there must be some."""
    made = sandbox.run("reparley", "augment", "reparley-demo/original", "-o", output, "--json", *options)
    if not (new := int(json.loads(made)["new"])):
        sys.exit(f"augment {' '.join(options)} made no copies")
    sandbox.run("reparley", "check", output)
    return new


def track(sandbox: Sandbox) -> int:
    """Train a tracker for a few updates, and count the turns that its predictions are scored on."""
    corpus = "reparley-demo/original"
    sandbox.run("reparley", "train", "state", corpus, "-o", "tracker", "--steps", "5")
    sandbox.run("reparley", "predict", "tracker", corpus, "-o", "predicted")
    return int(json.loads(sandbox.run("reparley", "score", "state", corpus, "predicted", "--json"))["turns"])


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--git", action="store_true", help="install the last commit from a git URL, not a wheel")
    parser.add_argument("--latest", action="store_true", help="ignore the versions in constraints.txt")
    parser.add_argument("--extras", metavar="NAME,...", help="then add these; with train or all, train a model")
    options = parser.parse_args()
    pins = () if options.latest else ("--constraint", ROOT / "constraints.txt")

    with TemporaryDirectory() as scratch:
        sandbox = Sandbox(Path(scratch))
        repository = ROOT.as_uri().replace("file://", "git+file://localhost")  # pip 23 wants a host after `name @`
        url = repository if options.git else build_wheel(sandbox).as_uri()
        sandbox.run("pip", "install", *pins, f"reparley @ {url}")
        if (size := sandbox.megabytes()) >= MOST_MEGABYTES:
            sys.exit(f"The base install takes {size:.0f} MB, and must stay under {MOST_MEGABYTES}")
        sandbox.run("reparley", "demo")
        new = augment(sandbox, "base", "--report", "run.html")
        print(f"Python {sys.version.split()[0]}, base install: {size:.0f} MB, {new} copies, no faults")

        sandbox.run("pip", "install", shutil.copytree(ROOT / "examples/plugin", sandbox.folder / "plugin"))
        print(f"The example plugin: {augment(sandbox, 'texted', '--only', 'texting')} copies, no faults")

        if options.extras:
            sandbox.run("pip", "install", *pins, f"reparley[{options.extras}] @ {url}")
            sandbox.run("pip", "check")
            new = augment(sandbox, "extras")
            print(f"With {options.extras}: {sandbox.megabytes():.0f} MB, {new} copies, no faults")
            if {"all", "train"}.intersection(options.extras.split(",")):
                print(f"A tracker: trained, and scored on {track(sandbox)} turns")


if __name__ == "__main__":
    main()
