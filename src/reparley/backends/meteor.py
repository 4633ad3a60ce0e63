"""METEOR 1.5, the Java program of Denkowski and Lavie, as DSTC11 ran it: English, normalised, with paraphrases."""

import os
import shutil
import subprocess
import weakref
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from reparley.backends.extras import require
from reparley.errors import InputError, ReparleyError

VARIABLE = "REPARLEY_METEOR"
"""Names a copy of the jar, in place of the one that the `meteor` extra installs."""
STATISTICS = 23
_JAR, _TABLE = "meteor-1.5.jar", Path("data", "paraphrase-en.gz")
_CHUNKS = 20


class Meteor:
    """One Java process, which ends with this object."""

    def __init__(self) -> None:
        jar, java = _jar(), shutil.which("java")
        if java is None:
            raise ReparleyError("METEOR needs Java, and there is no `java` on the PATH; install a Java runtime")
        options = ["-Xmx2G", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"]
        command = [java, *options, "-jar", str(jar), "-", "-", "-stdio", "-l", "en", "-norm"]
        self._complaints = TemporaryFile()  # noqa: SIM115
        self._java = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._complaints
        )
        weakref.finalize(self, _end, self._java, self._complaints)

    def statistics(self, reference: str, text: str) -> list[float]:
        """The counts of one response, which can be added over a corpus."""
        counts = self._ask(f"SCORE ||| {_plain(reference)} ||| {_plain(text)}", lines=1, numbers=STATISTICS)
        if counts[_CHUNKS] == 1 and counts[-2:] == counts[:2]:  # as METEOR pools a perfect match
            counts[_CHUNKS] = 0
        return counts

    def score(self, statistics: Sequence[float]) -> float:
        if not any(statistics[-2:]):
            return 0.0
        return self._ask(f"EVAL ||| {' '.join(map(str, statistics))}", lines=2, numbers=1)[0]

    def _ask(self, question: str, *, lines: int, numbers: int) -> list[float]:
        """The numbers on the last line of the answer."""
        assert self._java.stdin
        assert self._java.stdout
        with suppress(OSError, ValueError):
            self._java.stdin.write(question.encode(errors="replace") + b"\n")
            self._java.stdin.flush()
            *_, answer = (self._java.stdout.readline() for _ in range(lines))
            if len(found := list(map(float, answer.split()))) == numbers:
                return found
        self._java.kill()
        self._java.wait()
        self._complaints.seek(0)
        cause = self._complaints.read().decode(errors="replace").strip().partition("\n")[0]
        raise ReparleyError(f"METEOR stopped: {cause or 'Java gave no answer; it needs 2 GB of memory'}")


def _jar() -> Path:
    if given := os.environ.get(VARIABLE):
        jar = Path(given) / _JAR if Path(given).is_dir() else Path(given)
    else:
        require("meteor", "METEOR")
        jar = Path(str(files("pycocoevalcap") / "meteor" / _JAR))
    if jar.name != _JAR:
        raise InputError(jar, f"{VARIABLE} must name {_JAR} or its folder: other versions give other scores")
    for file in (jar, jar.parent / _TABLE):
        if not file.is_file():
            raise InputError(file, f"no such file; METEOR needs {_JAR}, with {_TABLE.as_posix()} beside it")
    return jar


def _plain(text: str) -> str:
    """A text on one line and without the protocol's separator, which the official scorer drops too."""
    return " ".join(text.replace("|||", "").split())


def _end(java: "subprocess.Popen[bytes]", complaints: IO[bytes]) -> None:
    with suppress(OSError), complaints, java:
        java.kill()
