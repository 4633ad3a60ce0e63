import os
import sys

import pytest

from reparley import ReparleyError
from reparley.backends.meteor import VARIABLE, Meteor

ECHO = """
import sys
for line in sys.stdin:
    _, reference, text = line.split("|||")
    print(len(text.split()), len(reference.split()), *[0] * 21, flush=True)
"""


@pytest.fixture
def java(tmp_path, monkeypatch):
    """Installs a Python program as the only `java`, with an empty jar and table."""
    (tmp_path / "data").mkdir()
    for name in ("meteor-1.5.jar", "data/paraphrase-en.gz"):
        (tmp_path / name).touch()
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(program):
        (tmp_path / "java").write_text(f"#!{sys.executable}\n{program}")
        (tmp_path / "java").chmod(0o755)

    return install


@pytest.mark.parametrize("text", ["a ||| b", "a\nb", "a\r\nb\u2028", "a b ||||||", "a \ud800"])
def test_text_cannot_break_the_line_protocol(java, text):
    java(ECHO)
    meteor = Meteor()
    assert meteor.statistics(text, text)[:2] == [2, 2]
    assert meteor.statistics("one", "")[:2] == [0, 1]


def test_what_is_missing_is_named(java, tmp_path):
    with pytest.raises(ReparleyError, match="needs Java"):
        Meteor()
    java("raise SystemExit('Could not reserve enough space')")
    with pytest.raises(ReparleyError, match="METEOR stopped: Could not reserve"):
        Meteor().statistics("a", "b")
    (tmp_path / "data" / "paraphrase-en.gz").unlink()
    with pytest.raises(ReparleyError, match=r"paraphrase-en\.gz: no such file"):
        Meteor()


@pytest.mark.skipif(VARIABLE not in os.environ, reason=f"the real jar is slow to start; name it in {VARIABLE}")
def test_the_real_jar_gives_the_official_score_and_pools_perfect_matches():
    meteor, true = Meteor(), "Two guests found the rooms quiet at night."
    near, same = meteor.statistics(true, "Most guests found the room quiet."), meteor.statistics(true, true)
    assert meteor.score(near) == pytest.approx(0.3548098826567609)
    assert meteor.score([2 * count for count in same]) == 1
    assert meteor.score(meteor.statistics(true, "")) == meteor.score(meteor.statistics("", "||| é\n|")) == 0
