"""What makes the commands one tool: shared options, examples, suggestions and completion."""

import re
import shlex
import subprocess
import sys
from collections import defaultdict

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from reparley.cli.commands import app
from reparley.formats import FORMATS
from reparley.pipeline.fetch import CORPORA
from reparley.tasks import REGISTRY as TASKS

COMMANDS = get_command(app).commands


def run(line, **environment):
    return CliRunner().invoke(app, line.split(), env=environment, prog_name="reparley", catch_exceptions=False)


def test_an_option_means_the_same_in_every_command():
    meanings = defaultdict(set)
    for command in COMMANDS.values():
        for option in (each for each in command.params if each.param_type_name == "option"):
            said = (option.metavar, option.multiple, option.help.partition("  [default")[0])
            for name in option.opts:
                meanings[name].add((*option.opts, *(() if "--output" in option.opts else said)))
    assert {"--recipe", "--copies", "--from", "--set", "-o"} < meanings.keys()
    assert {name: found for name, found in meanings.items() if len(found) > 1} == {}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_help_ends_with_an_example_that_the_command_accepts(name):
    heading, example = (line.strip() for line in run(f"{name} --help", COLUMNS="60").stdout.splitlines()[-2:])
    assert heading == "Example:"
    inner = re.search(r"\$\((.*)\)", example)
    program, called, *arguments = shlex.split(inner[1] if inner else example)
    assert (program, called) == ("reparley", name)
    COMMANDS[name].make_context(name, arguments)


def test_the_list_of_commands_cuts_no_summary_short():
    listed = run("--help").stdout.partition("Commands:")[2]
    assert "..." not in listed
    assert listed.split()[-3:] == ["Example:", "reparley", "demo"]


@pytest.mark.parametrize(("command", "names"), [("train", TASKS), ("fetch", CORPORA)])
def test_a_help_that_lists_names_has_them_all(command, names):
    assert set(names) <= set(re.findall(r"\w+(?:-[\d.]*\d)?", COMMANDS[command].params[0].help))


@pytest.mark.parametrize(
    ("line", "suggestion"), [("augmnt", "Did you mean 'augment'"), ("lift --shot 5", "--shots")]
)
def test_a_misspelt_command_or_option_gets_a_suggestion(line, suggestion):
    result = run(line)
    assert result.exit_code == 2
    assert suggestion in result.stderr


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("au", ["augment"]),
        ("augment in --en", ["--encoding"]),
        ("augment in --only ty", ["typos"]),
        ("augment in --only values,v", ["values,volunteer"]),
        ("augment in --recipe n", ["neural"]),
        ("augment in --from ", list(FORMATS)),
        ("convert in --to ra", ["rasa"]),
        ("lift ", list(TASKS)),
        ("train state in --model t", ["t5", "trade"]),
        ("train stat in --model t", []),
        ("score nlu a b --split t", ["train", "test"]),
        ("study paper-f", ["paper-few-shot"]),
        ("fetch s", ["sgd"]),
        ("check ", []),  # which leaves the shell to offer files
    ],
)
def test_the_shell_completes(line, offered):
    words = {"COMP_WORDS": f"reparley {line}", "COMP_CWORD": str(line.count(" ") + 1)}
    assert run("", _REPARLEY_COMPLETE="complete_bash", **words).stdout.split() == offered


@pytest.mark.parametrize("line", ["--help", "lift --help"])
def test_help_loads_nothing_heavy(line):
    command = [sys.executable, "-X", "importtime", "-m", "reparley", *line.split()]
    result = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "lift" in result.stdout
    assert "typer" in loaded
    assert loaded.isdisjoint({"msgspec", "rich", "reparley.dialogue", "torch"})
