"""The commands and code in the docs work. Each command is parsed, and those that can be quick are run."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from typer.main import get_command
from typer.testing import CliRunner

import reparley
from manual import PAGES, ROOT, blocks
from reparley.cli.commands import app
from reparley.demo.corpus import demo_corpus
from reparley.pipeline.recipe import load_recipe

COMMANDS = get_command(app).commands
RUN = ("README.md", "tutorial.md", "cli.md", "tool-calls.md", "tasks.md")
PARSED_ONLY = re.compile(r"reparley (fetch|simulate|chat|rank|tune|study)\b|--scheduler")
"""They need a download, another task's corpus, minutes or a cluster, and have tests of their own."""


def found(language):
    """Each page that has such blocks, with them."""
    pages = {path.name: blocks(path.read_text("utf-8"), language) for path in PAGES}
    return [pytest.param(codes, id=name) for name, codes in pages.items() if codes]


def lines(codes):
    for line in "".join(codes).replace("\\\n", "").splitlines():
        yield from filter(None, (shlex.split(part, comments=True) for part in line.split(" && ")))


def assert_is_understood(words):
    for inner in re.findall(r"\$\((.*?)\)", " ".join(words)):
        assert_is_understood(inner.split())
    match [word for word in words if not re.match(r"[A-Z_]+=", word)]:
        case ["reparley", command, *arguments]:
            COMMANDS[command].make_context(command, arguments)
        case ["make", target, *_]:
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()
        case ["pip", "install", *_, wanted] if wanted.startswith((".", "reparley", "examples")):  # never by name
            path, _, extras = wanted.rstrip("]").partition("[")
            project = tomllib.loads((ROOT / path / "pyproject.toml").read_text())["project"]
            assert set(filter(None, extras.split(","))) <= set(project.get("optional-dependencies", ()))
        case ["python", "-m", module, *_] if module.startswith("benchmarks"):
            path = ROOT / module.replace(".", "/")
            assert path.with_suffix(".py").is_file() or (path / "__main__.py").is_file(), module
        case ["python", script, *_] if script.endswith(".py"):
            assert (ROOT / script).is_file()


@pytest.mark.parametrize("codes", found("sh"))
def test_commands_are_understood(codes):
    for words in lines(codes):
        assert_is_understood(words)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """All that the pages take a reader to have, made of a third of the demo corpus and of the examples."""
    folder, demo = tmp_path_factory.mktemp("reader"), demo_corpus()
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name, start in {"train": 0, "dev": 1, "test": 2, "chats": 3}.items():
        some = list(demo)[start :: 6 if name == "train" else 12]
        reparley.write(reparley.Corpus.of(some, demo.schema), folder / name, "sgd")
    for name in ("original", "augmented"):
        shutil.copytree(folder / "train", folder / "reparley-demo" / name)
    train, test = reparley.split(ROOT / "examples/nlu.yml", 0.2)
    (folder / "data").mkdir()
    for name, corpus in {"data/nlu.yml": train, "test.yml": test}.items():
        reparley.write(corpus, folder / name)
    reparley.write(train, folder / "intents.csv", "table")
    (folder / "my-values.yaml").write_text("city: [Bergen]")
    return folder


@pytest.fixture
def reader(files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "reader"))


def shrunk(command, arguments, base):
    """What to add so that a command is quick. The last of an option counts."""
    options = {option for parameter in COMMANDS[command].params for option in parameter.opts}
    quick = {"--force": [], "--steps": ["2"], "--seeds": ["1"], "--workers": ["1"], "--base": [base]}
    if "--base" in arguments:
        del quick["--base"]
    if "--shots" in arguments:
        quick["--shots"] = ["3"]
    return [word for option, value in quick.items() if option in options for word in (option, *value)]


@pytest.mark.parametrize("codes", [page for page in found("sh") if page.id in RUN])
def test_commands_run(codes, reader, tiny_bert):
    chosen = [w[1:] for w in lines(codes) if w[0] == "reparley" and not PARSED_ONLY.search(" ".join(w))]
    assert chosen
    for command, *arguments in chosen:
        line = [command, *arguments, *shrunk(command, arguments, tiny_bert)]
        result = CliRunner().invoke(app, line, catch_exceptions=False)
        assert result.exit_code == 0, f"{shlex.join(line)}\n{result.stderr}"


@pytest.mark.parametrize("codes", found("python"))
def test_python_runs(codes, reader, tiny_bert, monkeypatch):
    def shrink(name, **quick):
        function = getattr(reparley, name)
        monkeypatch.setattr(reparley, name, lambda *given, **named: function(*given, **named | quick))

    shrink("train", settings={"base": tiny_bert, "steps": 2})
    shrink("lift", settings={"base": tiny_bert, "steps": 2}, shots=[3], seeds=1, workers=1)
    for code in codes:
        exec(code, {"__name__": "manual"})


def test_recipes_load():
    documents = [YAML(typ="safe").load(code) for page in found("yaml") for code in page.values[0]]
    recipes = [document for document in documents if "methods" in document]
    assert len(recipes) > 2
    for recipe in recipes:
        assert [method.name for method in load_recipe(recipe).methods] == list(recipe["methods"])


def test_the_readmes_example_is_the_demos(tmp_path):
    printed = CliRunner().invoke(app, ["demo", "-o", str(tmp_path)], catch_exceptions=False).stdout
    shown = blocks(Path(ROOT, "README.md").read_text("utf-8"), "text")[0]
    texts = re.findall(r"^.{8}(?:user|system) +(.+)", shown, re.MULTILINE)
    assert len(texts) == len(shown.splitlines())
    assert re.search(".*".join(f" {re.escape(text)}\n" for text in texts), printed, re.DOTALL)
