"""The docs name all that the product has, and their links lead somewhere."""

import json
import re

import pytest
from msgspec.structs import asdict
from typer.main import get_command

import reparley
from manual import FENCE, PAGES, ROOT, blocks, page
from reparley.cli.commands import app
from reparley.formats.registry import FORMATS
from reparley.pipeline.recipe import BUILT_IN, load_recipe
from reparley.report.results import Quoted
from reparley.studies.design import Design, Group, Stage, Treatment
from reparley.studies.study_file import StudyFile
from reparley.tasks import REGISTRY as TASKS
from reparley.tasks import find_task
from reparley.training.settings import Settings
from scripts.write_catalogue import catalogue


def prose(path):
    return FENCE.sub("", path.read_text("utf-8"))


def links(path):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(path)))


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def section(text, name):
    """What stands under the one heading that has `name`."""
    [found] = [part for part in re.split(r"^###? ", text, flags=re.MULTILINE) if name in part.partition("\n")[0]]
    return found


def defaults(text):
    """What a table's rows of settings say, such as "| `epochs`, `rate` | 4, 0.0003 |"."""
    found = {}
    for names, values in re.findall(r"^\| (`.*?`) \|(.*?)\|", text, re.MULTILINE):
        if len(names := names.split(", ")) == len(values := values.split(", ")):
            found |= {name.strip("`"): value.strip("` ") for name, value in zip(names, values, strict=True)}
    return {
        name: json.loads(value) if re.fullmatch(r"-?\d[\d.e-]*|true|false", value) else value
        for name, value in found.items()
    }


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_and_anchors_resolve(path):
    for file, anchor in links(path):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert set(others) <= {ROOT / file for file, _ in links(readme)}


@pytest.mark.parametrize("method", reparley.list_methods(), ids=lambda method: method.name)
def test_a_method_has_a_row_and_a_section_with_its_settings(method):
    text = page("methods")
    assert f"| [`{method.name}`](#" in text
    described = section(text, f"`{method.name}`") + section(text, "Settings that methods share")
    if "(#the-guard-on-meaning)" in described:
        described += section(text, "The guard on meaning")
    assert [name for name in method.settings if f"`{name}`" not in described] == []


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_has_a_row_and_an_example(name):
    assert f"| [`{name}`](#{name})" in page("formats")
    assert FENCE.search(section(page("formats"), f"`{name}`"))


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_recipe_has_a_row(name):
    assert f"\n| `{name}` |" in page("recipes")


@pytest.mark.parametrize("command", get_command(app).commands.values(), ids=lambda command: command.name)
def test_a_command_has_a_row_and_its_options_are_named(command):
    assert f"| `reparley {command.name}" in page("cli")
    options = {option for parameter in command.params for option in parameter.opts if option.startswith("--")}
    assert options <= set(re.findall(r"--[a-z-]+", page("cli")))


@pytest.mark.parametrize(
    ("task", "name"), [(task, name) for task in TASKS if task != "nugget" for name in find_task(task).models]
)
def test_a_model_has_a_section_with_its_own_settings_and_defaults(task, name):
    """The nugget task has the quality task's models."""
    pytest.importorskip("torch")
    models, usual = find_task(task).models, asdict(Settings())
    first = find_task(task).model()[1].defaults
    if task == "knowledge" and find_task(task).model(name)[1].defaults != first:
        usual = asdict(first)
    described = section(
        page(task if task in ("knowledge", "agent", "quality") else "tasks"),
        f"`{name if len(models) > 1 else task}`",
    )
    own = {
        key: value
        for key, value in asdict(find_task(task).model(name)[1].defaults).items()
        if usual.get(key) != value
    }
    assert own.items() <= defaults(described).items()


def test_the_settings_of_the_loop_and_of_pretraining_have_rows():
    pytest.importorskip("torch")
    from reparley.training.pretraining.restorer import PretrainSettings

    loop, usual = section(page("training"), "Settings"), asdict(Settings())
    assert [name for name in usual if f"`{name}`" not in loop] == []
    own = {key: value for key, value in asdict(PretrainSettings()).items() if usual.get(key) != value}
    assert own.items() <= defaults(section(page("training"), "Pre-training")).items()


def test_every_key_of_a_study_is_named_and_the_example_is_one(tmp_path):
    keys = {key for kind in (Design, Group, Treatment, Stage, Quoted) for key in kind.__struct_fields__}
    assert [key for key in keys if f"`{key}`" not in section(page("studies"), "study")] == []
    (file := tmp_path / "shown.yaml").write_text(blocks(page("studies"), "yaml")[0])
    assert StudyFile(file, "quick").design.draws == 1


def test_every_public_function_has_a_row():
    assert [name for name in reparley.__all__ if name.islower() and f"| `{name}(" not in page("api")] == []


def test_the_default_recipe_is_shown_as_it_is(tmp_path):
    (file := tmp_path / "shown.yaml").write_text(blocks(page("recipes"), "yaml")[0])
    assert load_recipe(file)._replace(file=None) == load_recipe("default")


def test_the_catalogue_is_what_the_methods_write():
    """If it is not: .venv/bin/python scripts/write_catalogue.py"""
    assert page("catalogue") == catalogue(page("catalogue"))


def test_the_changelog_and_the_citation_have_this_version():
    assert f"\nversion: {reparley.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"## {reparley.__version__}\n" in prose(ROOT / "CHANGELOG.md")
