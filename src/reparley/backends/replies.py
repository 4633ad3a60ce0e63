"""Keeps an endpoint's replies on disk, so that no request is paid for twice and a rerun gives the same copies."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from reparley.backends import home


class Reply(msgspec.Struct, frozen=True):
    """What a model wrote, or why there is nothing to use."""

    text: str = ""
    problem: str = ""


class Replies:
    """A file for each request, named by its hash. Neither the request nor the key is in it."""

    def __init__(self, endpoint: str) -> None:
        self._endpoint, self._folder = endpoint, home.root() / "replies"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise home.no_room("replies", self._folder, error) from error

    def get(self, request: bytes) -> Reply | None:
        try:
            reply = msgspec.json.decode(self._file(request).read_bytes(), type=Reply)
        except (OSError, ValueError):
            return None
        return reply if reply.text or reply.problem else None

    def put(self, request: bytes, reply: Reply) -> None:
        try:
            with TemporaryDirectory(dir=self._folder, prefix=".partial-") as scratch:
                (partial := Path(scratch, "reply")).write_bytes(msgspec.json.encode(reply))
                partial.replace(self._file(request))
        except OSError as error:
            raise home.no_room("replies", self._folder, error) from error

    def _file(self, request: bytes) -> Path:
        return self._folder / f"{hashlib.sha256(self._endpoint.encode() + request).hexdigest()}.json"
