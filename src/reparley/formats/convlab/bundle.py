"""The files of a corpus, whether they lie in `data.zip` or in a folder."""

import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from shutil import copyfileobj
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from reparley.backends.archive import excess
from reparley.dialogue import limits
from reparley.errors import InputError
from reparley.formats import jsonfile, nesting, sources, unpacking, wire

ARCHIVE, DIALOGUES, ONTOLOGY = "data.zip", "dialogues.json", "ontology.json"


class Member(NamedTuple):
    """A file, or one inside an archive."""

    path: Path
    inside: str = ""

    @property
    def name(self) -> str:
        return PurePosixPath(self.inside).name or Path(sources.name(self.path)).stem + sources.suffix(self.path)

    def content(self) -> bytes:
        if not self.inside:
            return sources.content(self.path)
        with _unzipped(self.path) as archive, archive.open(self.inside) as file:
            return file.read(archive.getinfo(self.inside).file_size + 1).removeprefix(BOM_UTF8)

    def decode(self, data: bytes, shape: Any) -> Any:
        try:
            content = wire.decode(data, shape)
            nesting.check(data)
        except jsonfile.FAULTS as error:
            raise self.fault(error, data) from None
        return content

    def fault(self, error: Exception, data: bytes = b"", place: str = "") -> InputError:
        if not self.inside:
            return jsonfile.fault(self.path, error, data, place=place)
        causes = {UnicodeDecodeError: "it is not UTF-8", RecursionError: f"the JSON is {limits.TOO_DEEP}"}
        problem = causes.get(type(error), str(error))
        return InputError(self.path, problem, ", ".join(filter(None, (self.inside, place))))


def is_archive(path: Path) -> bool:
    return path.is_file() and sources.head(path).startswith(unpacking.ZIP)


def members(archive: Path) -> dict[str, Member]:
    """By name, the files that lie beside the dialogues in an archive, and the dialogues."""
    with _unzipped(archive) as opened:
        paths = [PurePosixPath(info.filename) for info in opened.infolist() if not info.is_dir()]
    home = min((path.parent for path in paths if path.name == DIALOGUES), key=lambda p: len(p.parts), default=None)
    return {path.name: Member(archive, str(path)) for path in paths if path.parent == home}


def pack(archive: Path, files: list[Path]) -> None:
    """Move files into `data/` of a new archive, which has no dates and so is the same each time."""
    with ZipFile(archive, "w") as packed:
        for file in files:
            info = ZipInfo(f"data/{file.name}")
            info.compress_type, info.external_attr, info.file_size = ZIP_DEFLATED, 0o644 << 16, file.stat().st_size
            with file.open("rb") as plain, packed.open(info, "w") as target:
                copyfileobj(plain, target)
            file.unlink()


@contextmanager
def _unzipped(path: Path) -> Iterator[ZipFile]:
    try:
        with sources.opened(path) as file, ZipFile(file) as archive:
            if problem := excess(archive):
                raise InputError(path, problem)
            yield archive
    except (BadZipFile, zlib.error, EOFError, RuntimeError, KeyError) as error:
        raise InputError(path, f"the archive cannot be unpacked: {error}") from None
