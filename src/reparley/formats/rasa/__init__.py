"""The `rasa` format: a Rasa 2 or 3 project, a folder of its training data, or one YAML file."""

import re
from pathlib import Path

from reparley.dialogue.corpus import Corpus
from reparley.errors import InputError
from reparley.formats import sources
from reparley.formats.output import Output
from reparley.formats.utterances.examples import BEYOND_EXAMPLES

_FOLDERS = ("data", "data/nlu", "data/nlu/lookups", "data/nlu/responses", "data/rules", "data/stories", "domain")
FILES = ("domain.yml", "config.yml", *_FOLDERS, "data/*.yml", "domain/*.yml")
LACKS = BEYOND_EXAMPLES

NLU_KEY = re.compile(rb"""^[ {]*["']?nlu["']?[ \t]*:|^[ ]*\{.*"nlu"\s*:""", re.MULTILINE)
"""What tells a file of examples from a project's others, without parsing it."""
_TESTS = re.compile(r"(?<![a-z])(tests?|train_test_split|results|models|venv)(?![a-z])|(^|/)\.", re.IGNORECASE)
_BESIDE_DATA = ("domain.y*ml", "domain/**/*.y*ml", "config.y*ml")
"""What else a project needs in order to train. Its credentials and endpoints are never copied."""


def recognise(path: Path) -> bool:
    if path.is_file():
        return sources.suffix(path) in (".yml", ".yaml") and _has_nlu(path)
    return any(map(_has_nlu, _training_files(path).values()))


def read(path: Path) -> Corpus:
    from reparley.formats.rasa.reader import read_files  # ruamel.yaml is slow to import

    files = {"data/nlu.yml": path} if path.is_file() else _training_files(path)
    with_nlu = [name for name, file in files.items() if path.is_file() or _has_nlu(file)]
    if not with_nlu:
        raise InputError(path, "this folder has no YAML file with `nlu:` in it")
    if inner := next((name for name in with_nlu if "/data/" in name and not (path / "data").is_dir()), None):
        project = path / inner.removeprefix("data/").partition("/data/")[0]
        raise InputError(path, f"this folder is not a Rasa project, but holds some; give one, such as {project}")
    for pattern in _BESIDE_DATA if (path / "data").is_dir() else ():
        files |= {_name(file, path): file for file in sources.glob(path, pattern)}
    return read_files(path, files, with_nlu)


def write(corpus: Corpus, output: Output) -> None:
    from reparley.formats.rasa.writer import write_files

    write_files(corpus, output)


def _training_files(folder: Path) -> dict[str, Path]:
    """By their names in an output. A project trains on `data/`; any other folder is taken to be that one."""
    is_project = (folder / "data").is_dir()
    root, found = folder / "data" if is_project else folder, {}
    for file in sources.glob(root, "**/*.y*ml"):
        name = _name(file, root)
        if file.is_file() and not _TESTS.search(name) and not name.startswith(("credentials.", "endpoints.")):
            beside = not is_project and name.startswith(("domain.", "domain/", "config."))
            found[name if beside else f"data/{name}"] = file
    return found


def _name(file: Path, root: Path) -> str:
    return file.with_name(sources.name(file)).relative_to(root).as_posix()


def _has_nlu(file: Path) -> bool:
    return NLU_KEY.search(sources.content(file).replace(b"\r", b"\n")) is not None
