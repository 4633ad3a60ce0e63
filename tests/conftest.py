import subprocess
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def corpora(pytestconfig):
    """The real corpora, unpacked once into pytest's cache. Tests that need them skip when they are absent."""
    if not (SHARED / "unpack").exists():
        pytest.skip("the real corpora are not beside this checkout")
    folder = pytestconfig.cache.mkdir("corpora")
    with FileLock(f"{folder}.lock"):  # the tests run in several processes
        subprocess.run(["bash", SHARED / "unpack", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def tiny_masked_lm(tmp_path_factory):
    """The folder of a tiny random RoBERTa, on which the contextual methods make edits. The cache is temporary."""
    pytest.importorskip("ctranslate2")
    from tiny_models import save_masked_lm

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPARLEY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield save_masked_lm(tmp_path_factory.mktemp("tiny-roberta"))


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a tiny random BERT, as text for a `base` setting."""
    pytest.importorskip("torch")
    from tiny_trainees import save_bert

    return str(save_bert(tmp_path_factory.mktemp("tiny-bert")))


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    pytest.importorskip("torch")
    from tiny_trainees import save_t5

    return str(save_t5(tmp_path_factory.mktemp("tiny-t5")))
