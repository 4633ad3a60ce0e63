import io

import pytest
from rich.text import Text

from builders import dialogue, system, trip
from reparley import Origin, ReparleyError, show


def shown(*arguments, **options):
    file = io.StringIO()
    show(*arguments, file=file, **options)
    return file.getvalue()


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


def test_spans_acts_changes_of_state_and_origin():
    copy = dialogue(
        "To [Oslo](city)", system("When?"), "At [5 pm](time)", id="a~1", origin=Origin("a", ("values",), 3)
    )
    assert shown(copy).splitlines() == [
        "a~1  travel  from a by values, seed 3",
        "  0 user   To [Oslo]",
        "           acts   inform(city=Oslo)",
        "           state  travel: city=Oslo",
        "  1 system When?",
        "  2 user   At [5 pm]",
        "           acts   inform(time=5 pm)",
        "           state  travel: time=5 pm",
        "",
    ]


def test_colour_replaces_brackets_unless_it_is_refused(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;4;36mOslo\x1b[0m" in shown(trip())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "[Oslo]" in Text.from_ansi(shown(trip())).plain


def test_text_is_never_markup_or_an_escape():
    text = shown(dialogue("[/bold] :smile: \x1b[2J\n to [O\x07slo](city)", id="[red]\x1b"))
    assert r"[/bold] :smile: \x1b[2J\n to [O\x07slo]" in text
    assert text.startswith(r"[red]\x1b")
    assert "\x1b" not in text


def test_ids_pick_dialogues_with_their_copies():
    corpus = [trip("a"), trip("a~1"), trip("ab"), trip("b")]

    def headings(**options):
        return [block.split()[0] for block in shown(corpus, **options).strip().split("\n\n")]

    assert headings(ids="a") == ["a", "a~1"]
    assert headings(ids=["b", "a~1"]) == ["a~1", "b"]
    assert headings(limit=3) == ["a", "a~1", "ab"]
    with pytest.raises(ReparleyError, match="unknown dialogue 'abc'; did you mean 'ab'"):
        headings(ids="abc")
