import pytest

from reparley.pipeline import run, shards


@pytest.fixture
def small_shards(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shards, "TURNS", 16)
    monkeypatch.setattr(run, "TURNS", 16)
