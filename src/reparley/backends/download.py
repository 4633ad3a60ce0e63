"""Downloads a file, carrying on from where an earlier attempt stopped."""

import re
from http import HTTPStatus
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from reparley.backends.progress import OpenProgress
from reparley.errors import ReparleyError

_ATTEMPTS = 3
_TIMEOUT = 60
_BLOCK = 1 << 16


def download(url: str, target: Path, progress: OpenProgress | None = None) -> None:
    """`target` appears only when it is whole. Until then its beginning is kept beside it, across runs."""
    part, version = (target.with_name(f"{target.name}.{ending}") for ending in ("part", "version"))
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            _continue(url, part, version, progress)
            break
        except HTTPError as error:
            error.close()
            if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                part.unlink(missing_ok=True)
            elif error.code < HTTPStatus.INTERNAL_SERVER_ERROR:
                attempts_left = 0
            cause = f"the server answered {error.code} {error.reason}"
        except (OSError, HTTPException) as error:
            cause = "the connection closed early" if isinstance(error, IncompleteRead) else _reason(error)
        if not attempts_left:
            resume = "; run the command again to resume" if part.exists() else ""
            raise ReparleyError(f"cannot download {url}: {cause}{resume}")
    part.replace(target)
    version.unlink(missing_ok=True)


def _reason(error: Exception) -> str:
    cause = getattr(error, "reason", error)
    return getattr(cause, "strerror", None) or str(cause)


def _continue(url: str, part: Path, version: Path, progress: OpenProgress | None) -> None:
    """Ask for the rest only of the same version of the file. A server that cannot give that sends it all."""
    known = version.read_text("utf-8") if version.exists() else ""
    done = part.stat().st_size if known and part.exists() else 0
    headers = {"Range": f"bytes={done}-", "If-Range": known} if done else {}
    with urlopen(Request(url, headers=headers), timeout=_TIMEOUT) as response:
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            done = 0
        elif not response.headers.get("Content-Range", "").startswith(f"bytes {done}-"):
            part.unlink(missing_ok=True)
            raise HTTPException("the server sent another part of the file than was asked for")
        length = response.headers.get("Content-Length", "")
        total = done + int(length) if length.isdecimal() else None
        with part.open("ab" if done else "wb") as file:
            if not done:
                strong = re.fullmatch('".*"', response.headers.get("ETag", ""))
                version.write_text(strong[0] if strong else response.headers.get("Last-Modified", ""), "utf-8")
            while block := response.read1(_BLOCK):
                done += file.write(block)
                if progress:
                    progress(done, total)
    if total is not None and done < total:
        raise IncompleteRead(b"")
