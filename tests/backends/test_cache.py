import errno
from types import SimpleNamespace

import pytest

pytest.importorskip("huggingface_hub")

from capped import room_for
from reparley.backends import checkpoints
from reparley.backends.cache import converted
from reparley.errors import ReparleyError


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("REPARLEY_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "config.json").write_text("{}")
    (folder / "model.safetensors").write_text("weights")
    return folder


def shout(checkpoint, folder):
    folder.mkdir()
    (folder / "result").write_text((checkpoint / "model.safetensors").read_text().upper())


def test_a_model_is_converted_once_and_again_when_it_changes(model, tmp_path):
    first = converted(str(model), "loud", shout)
    assert first.is_relative_to(tmp_path / "cache")
    assert converted(str(model), "loud", pytest.fail) == first
    assert converted(str(model), "louder", shout) != first
    (model / "model.safetensors").write_text("new weights")
    assert (converted(str(model), "loud", shout) / "result").read_text() == "NEW WEIGHTS"


def test_a_conversion_that_fails_leaves_nothing(model, tmp_path):
    def fill_disk(checkpoint, folder):
        shout(checkpoint, folder)
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(ReparleyError, match=r"No space left.*REPARLEY_CACHE"):
        converted(str(model), "loud", fill_disk)
    assert not list((tmp_path / "cache" / "models").iterdir())


@pytest.mark.parametrize("name", ["result", "checksum"])
@pytest.mark.parametrize("content", ["", "WEIGHTZ"])
def test_a_damaged_conversion_is_made_anew(model, name, content):
    folder = converted(str(model), "loud", shout)
    (folder / name).write_text(content)
    assert (converted(str(model), "loud", shout) / "result").read_text() == "WEIGHTS"
    assert converted(str(model), "loud", pytest.fail) == folder


def test_a_conversion_without_its_checksum_is_made_anew(model):
    folder = converted(str(model), "loud", shout)
    (folder / "result").write_text("torn")
    (folder / "checksum").unlink()
    assert (converted(str(model), "loud", shout) / "result").read_text() == "WEIGHTS"


def test_a_full_disk_is_named_whichever_library_meets_it(model, tmp_path):
    from safetensors.numpy import save_file

    def save(checkpoint, folder):
        folder.mkdir()
        save_file({"a": pytest.importorskip("numpy").zeros(10_000)}, folder / "result")

    with room_for(10_000), pytest.raises(ReparleyError, match=r"File too large.*REPARLEY_CACHE"):
        converted(str(model), "loud", save)
    assert not list((tmp_path / "cache" / "models").iterdir())


def test_two_runs_may_convert_at_once(model):
    def be_overtaken(checkpoint, folder):
        converted(str(model), "loud", shout)
        shout(checkpoint, folder)

    folder = converted(str(model), "loud", be_overtaken)
    assert list(folder.parent.iterdir()) == [folder]


def test_pickled_weights_are_refused(model):
    (model / "model.safetensors").rename(model / "pytorch_model.bin")
    with pytest.raises(ReparleyError, match=r"model\.safetensors"):
        converted(str(model), "loud", pytest.fail)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ReparleyError, match="absent': no such folder"):
        checkpoints.locate(str(tmp_path / "absent"))


def test_a_hub_model_on_disk_needs_no_network(model, monkeypatch):
    def hub(name, allow_patterns, local_files_only=False):
        assert local_files_only
        return str(model)

    monkeypatch.setattr(checkpoints, "snapshot_download", hub)
    assert checkpoints.locate("someone/model") == model


def test_a_hub_model_that_cannot_be_had_gives_the_command(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(checkpoints, "snapshot_download", offline)
    with pytest.raises(ReparleyError, match="hf download someone/model"):
        checkpoints.locate("someone/model")


def test_a_hub_model_with_only_pickles_comes_from_the_hubs_own_conversion(model, tmp_path, monkeypatch):
    main, converted_revision = tmp_path / "snapshots" / "main", tmp_path / "snapshots" / "offer"
    main.mkdir(parents=True)

    def hub(name, allow_patterns, local_files_only=False, revision=None):
        return str(model.rename(converted_revision) if revision == "refs/pr/4" else main)

    def discussions(name, author, discussion_type):
        assert author == "SFconvertbot"
        yield SimpleNamespace(git_reference="refs/pr/4")

    monkeypatch.setattr(checkpoints, "snapshot_download", hub)
    monkeypatch.setattr(checkpoints, "get_repo_discussions", discussions)
    assert checkpoints.locate("someone/model") == converted_revision
    monkeypatch.setattr(checkpoints, "get_repo_discussions", None)
    assert checkpoints.locate("someone/model") == converted_revision
