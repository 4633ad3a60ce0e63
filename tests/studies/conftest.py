import pytest


@pytest.fixture
def quick(tiny_bert):
    """Settings with which a tiny tracker starts to learn the toy corpus."""
    return {"base": tiny_bert, "steps": 40, "batch": 8, "rate": 3e-3, "head_rate": 1e-2, "precision": "fp32"}


@pytest.fixture
def trainings(monkeypatch, tiny_bert):
    """The plan, dialogues and seed of each model that is trained in this process."""
    from reparley.studies import trial

    seen, carry_out = [], trial.carry_out

    def spy(plan, corpus, seed, **more):
        seen.append((plan, list(corpus), seed))
        return carry_out(plan, corpus, seed, **more)

    monkeypatch.setattr(trial, "carry_out", spy)
    return seen
