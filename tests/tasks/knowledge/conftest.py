import pytest

import reparley
from toy_reviews import NAMES, tiny_settings, toy_reviews


@pytest.fixture(scope="package")
def tiny(tmp_path_factory):
    """The settings of tiny models. The cache is temporary."""
    pytest.importorskip("torch")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPARLEY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield tiny_settings(tmp_path_factory.mktemp("bases"))


@pytest.fixture(scope="package")
def responder(tiny, tmp_path_factory):
    """The folder of a model with all its stages, which knows the first five hotels."""
    folder = tmp_path_factory.mktemp("models") / "responder"
    reparley.train("knowledge", toy_reviews(NAMES[:5]), folder, settings=tiny)
    return folder
