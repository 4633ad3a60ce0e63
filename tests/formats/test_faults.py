import ctypes
import gc
import gzip
import os
import sys
from dataclasses import replace

import pytest

from builders import trip
from capped import reparley, room_for, snapshot
from reparley import Corpus, InputError, convert, read, write
from reparley.dialogue.corpus import Part
from reparley.formats import FORMATS

TRIPS = [trip(f"d{n}") for n in range(40)]
OUTPUTS = [
    *((to, "out") for to in FORMATS),
    ("table", "out.xlsx"),
    ("convlab", "out.zip"),
    ("chat", "out.jsonl.gz"),
]
_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


@pytest.fixture
def source(tmp_path):
    return write(TRIPS, tmp_path / "in.jsonl").path


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("to", "name"), OUTPUTS)
def test_a_full_disk_leaves_the_old_output_and_a_rerun_replaces_it(source, tmp_path, to, name):
    output = write(TRIPS[:1], tmp_path / name, to).path
    before, few = snapshot(tmp_path), len(list(read(output)))
    with room_for(1000), pytest.raises(InputError, match=f"{name}: cannot be written: (File too large|.* is full)"):
        convert(source, output, to, force=True)
    assert snapshot(tmp_path) == before
    assert len(list(read(convert(source, output, to, force=True).path))) == 40 * few


@pytest.mark.filterwarnings("error")
def test_a_workbook_may_run_out_of_room_between_two_rows(tmp_path):
    with room_for(20_000), pytest.raises(InputError, match="cannot be written"):
        write(TRIPS * 10, tmp_path / "out.xlsx", "table")
    gc.collect()  # where the library would complain
    assert not list(tmp_path.iterdir())


def test_a_full_temporary_folder_is_not_blamed_on_the_input(source, tmp_path):
    (packed := tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(source.read_bytes()))
    with room_for(1000), pytest.raises(InputError, match=r"cannot be unpacked into .* Set TMPDIR"):
        read(packed)
    assert list(read(packed)) == TRIPS


def obey_permissions():
    """Root may write anywhere, unless it gives that right up."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0)


@pytest.mark.skipif(os.geteuid() == 0 and sys.platform != "linux", reason="root may write anywhere")
def test_a_read_only_folder_can_be_read_from_and_is_refused_as_an_output(tmp_path):
    source = write(TRIPS, tmp_path / "locked" / "in.jsonl").path
    source.parent.chmod(0o555)
    before, command = snapshot(source.parent), ("convert", source, "--to", "sgd", "-o")
    refused = reparley(*command, output := source.with_name("out"), prepare=obey_permissions)
    assert (refused.returncode, refused.stderr) == (2, f"Error: {output}: cannot be written: Permission denied\n")
    assert reparley(*command, tmp_path / "out", prepare=obey_permissions).returncode == 0
    assert snapshot(source.parent) == before


@pytest.mark.parametrize("name", ["out", "out.json"])
def test_of_two_runs_that_write_one_output_one_is_refused(source, tmp_path, name):
    output, rival = tmp_path / name, []

    def overtaken():
        yield TRIPS[0]
        rival.append(reparley("convert", source, "-o", output, "--to", "sgd"))
        yield TRIPS[1]

    try:
        written = write(replace(Corpus.of([]), parts=lambda: [Part("", overtaken())]), output, "sgd").dialogues
    except InputError:
        written = None
    assert (written, rival[0].returncode, len(list(read(output)))) in ((2, 2, 2), (None, 0, 40))
    assert not list(tmp_path.glob(".*"))
