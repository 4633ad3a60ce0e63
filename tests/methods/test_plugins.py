"""Methods from other packages. The package in `examples/plugin` is laid out here as pip would install it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from itertools import islice
from pathlib import Path

import pytest
from typer.testing import CliRunner

import reparley
from reparley import Corpus
from reparley.cli.commands import app
from reparley.demo.corpus import demo_corpus
from reparley.pipeline.identity import of_recipe
from reparley.pipeline.recipe import load_recipe
from reparley.studies.search_space import Space, usable_methods
from reparley.studies.study_file import StudyFile

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/plugin"
PROJECT = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
CODE = (EXAMPLE / "reparley_texting.py").read_text()


def run(line, **environment):
    return CliRunner().invoke(app, line.split(), env=environment, prog_name="reparley", catch_exceptions=False)


def install(name=PROJECT["name"], version=PROJECT["version"], groups=PROJECT["entry-points"]):
    (info := Path("site", f"{name.replace('-', '_')}.dist-info")).mkdir(exist_ok=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    lines = [line for group, named in groups.items() for line in (f"[{group}]", *map(" = ".join, named.items()))]
    (info / "entry_points.txt").write_text("\n".join(lines))


@pytest.fixture(autouse=True)
def module(tmp_path, monkeypatch):
    """The example is installed, and the demo corpus is in `original/`. Gives the example's file."""
    monkeypatch.chdir(tmp_path)
    (site := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(site)
    install()
    reparley.write(demo_corpus(), "original")
    yield Path(shutil.copy(EXAMPLE / "reparley_texting.py", site))
    sys.modules.pop("reparley_texting", None)


def test_the_example_is_short_and_shown_whole_and_its_names_are_documented():
    files, page = (CODE, (EXAMPLE / "pyproject.toml").read_text()), (ROOT / "docs/plugins.md").read_text("utf-8")
    assert sum(len(file.splitlines()) for file in files) < 30
    assert all(file in page for file in files)
    [(home, names)] = re.findall(r"^from (reparley\S*) import (.*)", CODE, re.MULTILINE)
    assert home == "reparley"
    assert all(f"\n| `{name}` |" in page for name in names.split(", "))


def test_it_is_listed_suggested_and_completed():
    assert run("methods").stdout.splitlines()[-3:] == [
        "texting (noise) (from reparley-texting 1.0)",
        '  Leave out vowels, as in a text message: "pls" for "please".',
        "  weight: 1.0, turns: 1.0, last: null, rate: 0.5",
    ]
    assert "did you mean 'texting'" in run("augment original -o out --only textng").stderr
    words = {"COMP_WORDS": "reparley augment --only te", "COMP_CWORD": "3"}
    assert run("", _REPARLEY_COMPLETE="complete_bash", **words).stdout == "texting\n"


@pytest.mark.parametrize("option", ["--only texting", "--recipe mine.yaml"])
def test_it_makes_copies_whose_labels_are_right(option):
    Path("mine.yaml").write_text("version: 1\nmethods: {values: , texting: {rate: 1}}")
    assert json.loads(run(f"augment original -o out {option} --json").stdout)["methods"]["texting"] > 20
    assert any(" pls" in turn.text for dialogue in reparley.read("out") for turn in dialogue.turns)
    assert reparley.check("out").faults == []


def test_a_recipe_checks_its_settings():
    with pytest.raises(reparley.ReparleyError, match=r"methods\.texting\.rate: expected float"):
        load_recipe({"version": 1, "methods": {"texting": {"rate": "high"}}})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("from random", "from randon", "raised ModuleNotFoundError: No module named 'randon'"),
        ("import re\n", "raise SystemExit(3)\n", "raised SystemExit"),
        ("class Texting(WordMethod, frozen=True, kw_only=True)", "class Texting", "is not a subclass"),
        ('name = "texting"', 'name: str = "texting"', 'must say `name = "texting"`'),
        ("rate: float = 0.5", "rate: float", "defaults: Missing required argument 'rate'"),
    ],
)
def test_a_broken_one_is_blamed_and_breaks_nothing_else(module, old, new, cause):
    module.write_text(CODE.replace(old, new))
    refused, listed = run("augment original -o out --only texting"), run("methods")
    assert (refused.exit_code, listed.exit_code) == (2, 0)
    assert refused.stderr.startswith("Error: the method 'texting' of reparley-texting 1.0 cannot be used: ")
    assert cause in refused.stderr
    assert listed.stdout.endswith(refused.stderr)
    assert run("augment original -o out --only drop --copies 1").exit_code == 0


def test_a_name_that_is_taken_is_refused():
    install("rival", "2", {"reparley.methods": dict.fromkeys(("drop", "texting"), "reparley_texting:Texting")})
    faults = {(method.name, method.package): method.fault for method in reparley.list_methods()}
    assert "a built-in method has that name" in faults["drop", "rival 2"]
    assert type(load_recipe(only="drop").methods[0]).__module__ == "reparley.methods.drop"
    assert "rival 2 has one of that name too" in run("augment original -o out --only texting").stderr


def test_built_in_methods_are_found_without_a_search(monkeypatch):
    monkeypatch.delattr("reparley.methods.plugins.entry_points")
    assert run("augment original -o out --copies 1").exit_code == 0
    assert of_recipe(load_recipe("default"))


def test_a_fingerprint_follows_its_code_and_version(module):
    def fingerprint():
        return repr(of_recipe(load_recipe(only="texting")))

    first = fingerprint()
    module.write_text(CODE.replace("> 3", "> 4"))
    edited = fingerprint()
    install(version="1.1")
    assert len({first, edited, fingerprint()}) == 3
    module.write_text(CODE)
    install()
    assert fingerprint() == first


def test_the_example_study_runs_it_on_workers(module, tiny_bert):
    study = (EXAMPLE / "study.yaml").read_text().replace("steps: 50", f"steps: 2, base: {json.dumps(tiny_bert)}")
    Path("study.yaml").write_text(study)
    note = "rng: Random) -> list[Edit]:\n        open(f'ran-{os.getppid()}', 'w').close()\n"
    module.write_text("import os\n" + CODE.replace("rng: Random) -> list[Edit]:\n", note))
    path = os.pathsep.join(filter(None, (str(module.parent), os.environ.get("PYTHONPATH"))))
    line = "study study.yaml --profile quick --workers 2 -o compared --json"
    command = [sys.executable, "-m", "reparley", *line.split()]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, stdout=subprocess.PIPE, check=True)
    assert json.loads(done.stdout)["arms"] == ["none", "typos", "texting"]
    assert {file.name for file in Path().glob("ran-*")} - {f"ran-{os.getpid()}"}, "no worker called the method"


@pytest.mark.parametrize(("rate", "searched"), [("float = 0.5", True), ("int = 1", False)])
def test_tune_is_offered_it_and_passes_over_a_broken_one(module, rate, searched):
    module.write_text(CODE.replace("float = 0.5", rate))
    install("broken", groups={"reparley.methods": {"broken": "absent:Broken"}})
    *_, method = usable_methods(Corpus.of(islice(demo_corpus(), 2)), neural=False)
    assert method.name == "texting"
    assert ("texting.rate" in Space([method], load_recipe(), 1).openings()[0]) == searched


def test_an_arm_of_a_study_may_just_name_it():
    study = (
        "version: 1\ntask: state\ntrain: original\ntest_size: 5\narms:\n  none:\n  mine: {only: [values, texting]}"
    )
    Path("study.yaml").write_text(study)
    assert StudyFile("study.yaml").design.arms["mine"].recipe["methods"] == {"values": {}, "texting": {}}
    Path("study.yaml").write_text(study.replace("texting", "textng"))
    with pytest.raises(reparley.InputError, match=r"line 7: arms.mine.only: .*did you mean 'texting'"):
        StudyFile("study.yaml")
