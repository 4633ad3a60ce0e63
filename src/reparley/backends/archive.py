"""Unpacks a zip file that nobody vouches for: only plain files, only inside one folder, and only so many bytes."""

import shutil
import stat
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from reparley.dialogue import limits
from reparley.errors import ReparleyError


class ArchiveError(ReparleyError):
    """An archive that is damaged or unsafe."""


def unpack(archive: Path, folder: Path, place: Callable[[str], str | None]) -> None:
    """`place` is given each file's name, less any folder that all share, and says where it goes, if anywhere."""
    try:
        with ZipFile(archive) as zipped:
            members = [m for m in zipped.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX/")]
            names = _inner_names(members)
            wanted = [(m, folder / to) for m, name in zip(members, names, strict=True) if (to := place(name))]
            if sum(member.file_size for member, _ in wanted) > limits.CORPUS_BYTES:
                raise ArchiveError(f"it would unpack to more than {limits.CORPUS_BYTES >> 30} GB")
            if problem := excess(zipped):
                raise ArchiveError(problem)
            for member, target in wanted:
                if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
                    raise ArchiveError(f"{member.filename!r} is a link or a device, not a plain file")
                target.parent.mkdir(parents=True, exist_ok=True)
                with zipped.open(member) as source, target.open("wb") as file:
                    shutil.copyfileobj(source, file)
    except (BadZipFile, EOFError, zlib.error, RuntimeError) as error:  # the last: a password, or an unknown method
        raise ArchiveError(f"it is not a sound zip file ({error})") from None


def excess(zipped: ZipFile) -> str:
    """Why an archive is too large to unpack, if it is. zipfile gives no more bytes than a member declares."""
    members = zipped.infolist()
    packed, unpacked = sum(m.compress_size for m in members), sum(m.file_size for m in members)
    if not limits.expands_too_far(packed, unpacked):
        return ""
    return f"{max(members, key=lambda member: member.file_size).filename}: {limits.TOO_PACKED}"


def _inner_names(members: Sequence[ZipInfo]) -> list[str]:
    paths = [PurePosixPath(member.filename) for member in members]
    for path in paths:
        if any(part == ".." or "\\" in part or PureWindowsPath(part).anchor for part in path.parts):
            raise ArchiveError(f"{str(path)!r} would be put outside the folder")
    shared = all(len(path.parts) > 1 for path in paths) and len({path.parts[0] for path in paths}) == 1
    return ["/".join(path.parts[shared:]) for path in paths]
