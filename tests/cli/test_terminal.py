"""Terminals and pipes: colour, progress, and a reader that leaves."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from itertools import count

import pytest
from typer.testing import CliRunner

import reparley
from reparley.cli import progress
from reparley.cli.commands import app
from reparley.demo.corpus import demo_corpus

COMMAND = [sys.executable, "-m", "reparley"]
COLOUR = re.compile(r"\x1b\[(\d+;)*(3[0-8]|9[0-7])[;m]")


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    reparley.write(demo_corpus(), "in")


def on_a_terminal(line):
    """All that a command sends to its screen."""
    screen, device = pytest.importorskip("pty").openpty()
    with subprocess.Popen([*COMMAND, *line.split()], stdout=device, stderr=device):
        os.close(device)
        sent = b""
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:  # Linux ends it with an error
            while chunk := reader.read(4096):
                sent += chunk
    return sent.decode()


@pytest.mark.parametrize(
    ("line", "shown"),
    [("show in -n 1", "restaurants_01"), ("augment in -o out --only drop --force", r"Copying.*100%.*\d:\d\d:\d\d")],
)
def test_a_terminal_gets_colour_unless_it_is_refused(line, shown, monkeypatch):
    assert COLOUR.search(on_a_terminal(line))
    monkeypatch.setenv("NO_COLOR", "1")
    plain = on_a_terminal(line)
    assert re.search(shown, plain)
    assert not COLOUR.search(plain)


@pytest.mark.parametrize("line", ["show in -n 1", "check in", "--help"])
def test_a_pipe_gets_no_escapes(line):
    sent = subprocess.run([*COMMAND, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    assert sent
    assert b"\x1b" not in sent


@pytest.mark.parametrize(
    ("line", "stream"),
    [("show in", "stdout"), ("--help", "stdout"), ("check in", "stderr"), ("check no", "stderr")],
)
def test_a_closed_pipe_ends_a_command_quietly(line, stream):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: writer}
    result = subprocess.run([*COMMAND, *line.split()], **streams)
    os.close(writer)
    assert (result.returncode, result.stdout or result.stderr or b"") == (141, b"")


@pytest.mark.parametrize(("given", "is_off"), [(None, "True"), ("0", "False")])
def test_the_hubs_telemetry_is_off_unless_it_is_asked_for(given, is_off, monkeypatch):
    pytest.importorskip("huggingface_hub")
    for name in ("HF_HUB_DISABLE_TELEMETRY", "DISABLE_TELEMETRY", "DO_NOT_TRACK"):
        monkeypatch.delenv(name, raising=False)
    if given:
        monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", given)
    script = """
from reparley.cli import main
try:
    main(["--version"])
finally:
    from huggingface_hub import constants
    print(constants.HF_HUB_DISABLE_TELEMETRY)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split()[-1] == is_off


def test_a_pipe_gets_a_line_now_and_then_with_the_time_left(monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", count().__next__)
    with progress.progress_bar("Training") as meter:
        for done in range(120, 201):  # resumed, at one update a second
            meter(done, 200)
    assert capsys.readouterr().err.splitlines() == [
        "Training: 75% (150 of 200), about 50 s left",
        "Training: 90% (180 of 200), about 20 s left",
    ]


@pytest.mark.parametrize("line", ["check in", "convert in -o out.jsonl --to reparley"])
def test_a_slow_pass_over_a_corpus_tells_the_time_left(line, monkeypatch):
    monkeypatch.setattr(progress, "monotonic", count().__next__)
    said = CliRunner().invoke(app, line.split(), catch_exceptions=False).stderr
    assert re.match(rf"\w+ing: \d+% \(\d+ of {len(list(demo_corpus()))}\), about .* left", said)


def test_a_quick_pass_does_not_count_the_corpus_first():
    seen = []
    watched = progress.watched(demo_corpus(), progress.Meter(lambda *state: seen.append(state), patience=3600))
    dialogues = list(watched)
    assert list(watched) == dialogues
    assert seen == 2 * [(done + 1, None) for done in range(len(dialogues))]
