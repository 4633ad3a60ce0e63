"""Against a server on loopback only: the makers' addresses are never contacted."""

import io
import stat
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random
from threading import Thread
from zipfile import ZipFile, ZipInfo

import pytest
from typer.testing import CliRunner

from reparley import ReparleyError, fetch
from reparley.cli.commands import app
from reparley.dialogue import limits
from reparley.pipeline.fetch import CORPORA

DATA = Random(0).randbytes(4000)


def zipped(files):
    with ZipFile(buffer := io.BytesIO(), "w") as file:
        for name, content in files.items():
            file.writestr(name, content)
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    """Serves `server.body`, with ranges. Each of `server.faults` spoils one reply: a status, or "cut"."""

    def do_GET(self):
        server, etag = self.server, f'"{hash(self.server.body)}"'
        fault = server.faults.pop(0) if server.faults else None
        resumes = server.ranges and self.headers["If-Range"] == etag
        start = int(self.headers["Range"][6:-1]) if resumes else 0
        server.requests.append((self.path, start))
        if isinstance(fault, int):
            self.send_error(fault)
            return
        self.send_response(206 if start else 200)
        self.send_header("ETag", etag)
        self.send_header("Content-Length", str(len(server.body) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(server.body) - 1}/{len(server.body)}")
        self.end_headers()
        self.wfile.write(server.body[start : start + 500 if fault else None])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.body = zipped({"top/train/a.json": DATA, "top/LICENSE.txt": "terms", "top/code/run.py": ""})
        server.faults, server.requests, server.ranges = [], [], True
        monkeypatch.setattr("reparley.pipeline.fetch.HOST", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("REPARLEY_CACHE", str(tmp_path / "cache"))
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def starts(server):
    return [start for _, start in server.requests]


def test_the_command_shows_the_licence_prints_the_folder_and_downloads_once(server, tmp_path):
    for _ in range(2):
        result = CliRunner().invoke(app, ["fetch", "sgd", "--mirror", f"{server.url}/mirror/"])
        assert (result.exit_code, result.stdout) == (0, f"{tmp_path / 'cache' / 'corpora' / 'sgd'}\n")
        assert "CC BY-SA 4.0" in result.stderr
    assert server.requests == [(f"/mirror/{CORPORA['sgd'].repository}/{CORPORA['sgd'].archive}", 0)]
    assert files(tmp_path / "cache" / "corpora") == ["sgd/LICENSE.txt", "sgd/train/a.json"]


@pytest.mark.parametrize(
    ("corpus", "names", "expected"),
    [
        ("multiwoz-2.1", ["MultiWOZ_2.1/data.json", "__MACOSX/._data.json"], ["data.json"]),
        ("multiwoz-2.2", ["m/data/MultiWOZ_2.2/train/d", "m/db/t", "m/data/old.zip"], ["db/t", "train/d"]),
        ("multiwoz-2.4", ["data.json", "valListFile.json"], ["data.json", "valListFile.json"]),
        ("dstc11", ["d/data/train/logs.json", "d/baseline/x.py"], ["train/logs.json"]),
    ],
)
def test_only_the_data_is_kept(server, corpus, names, expected):
    server.body = zipped(dict.fromkeys(names, ""))
    assert files(fetch(corpus)) == expected


def test_a_download_resumes_within_a_run_and_across_runs(server):
    server.faults = ["cut", 503, "cut"]
    with pytest.raises(ReparleyError, match="closed early; run the command again"):
        fetch("sgd")
    assert (fetch("sgd") / "train" / "a.json").read_bytes() == DATA
    assert starts(server) == [0, 500, 500, 1000]


@pytest.mark.parametrize("change", [{"ranges": False}, {"body": zipped({"t/train/a.json": DATA, "t/b": ""})}])
def test_a_download_starts_again_if_it_cannot_resume(server, change):
    server.faults = ["cut"] * 3
    with pytest.raises(ReparleyError):
        fetch("sgd")
    vars(server).update(change)
    assert (fetch("sgd") / "train" / "a.json").read_bytes() == DATA
    assert starts(server)[-1] == 0


def test_a_range_that_is_refused_is_given_up(server):
    server.faults = ["cut", 416]
    assert (fetch("sgd") / "train" / "a.json").read_bytes() == DATA


def test_a_missing_file_is_not_asked_for_again(server):
    server.faults = [404]
    with pytest.raises(ReparleyError, match="404"):
        fetch("sgd")
    assert len(server.requests) == 1


def link(name):
    info = ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (zipped({"t/train/../../../../escaped": "x"}), "outside the folder"),
        (zipped({"t/train/..\\..\\escaped": "x"}), "outside the folder"),
        (zipped({"/train/escaped": "x"}), "outside the folder"),
        (zipped({link("t/train/a"): "../elsewhere"}), "is a link"),
        (zipped({"t/train/a": DATA * 2}), "would unpack to more"),
        (zipped({"t/train/a": DATA}).replace(DATA[:8], bytes(8)), "Bad CRC"),
        (zipped({"t/other/a": "x"}), "has no train"),
        (b"<html>Sign in</html>", "not a sound zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsafe_or_damaged_archive_leaves_nothing(server, tmp_path, monkeypatch, body, message):
    monkeypatch.setattr(limits, "CORPUS_BYTES", len(DATA))
    server.body = body
    with pytest.raises(ReparleyError, match=message):
        fetch("sgd")
    assert files(tmp_path) == []


def test_bad_usage_makes_no_request(server):
    with pytest.raises(ReparleyError, match=r"choose from sgd, multiwoz-2\.1"):
        fetch("multiwoz")
    with pytest.raises(ReparleyError, match="--mirror"):
        fetch("sgd", mirror="a-folder")
    assert server.requests == []


def test_it_needs_no_extra():
    code = "import sys, reparley.pipeline.fetch; sys.exit('huggingface_hub' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
