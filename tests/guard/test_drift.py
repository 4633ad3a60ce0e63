from reparley import Dialogue, Span, Turn, augment
from reparley.guard.drift import Intents


def example(text, intent, *spans, **fields):
    return Dialogue(f"{intent}: {text}", (Turn("user", text, spans, intent=intent),), **fields)


CORPUS = [
    *(example(text, "balance") for text in ("what is my balance", "show my balance", "how much money is left")),
    *(example(text, "pay") for text in ("pay my bill", "I want to pay the bill", "settle the bill")),
    *(example(text, "help") for text in ("can you help me", "help me", "I need help", "please help me")),
]


def test_a_copy_may_not_come_nearer_to_another_intent():
    intents, source = Intents(CORPUS), CORPUS[1]
    assert intents.reject_drift(source, example("could you show my balance", "balance")) is None
    assert intents.reject_drift(source, example("show my bill", "balance")) == "nearer another intent"


def test_an_example_that_was_astray_may_change_but_not_stray_further():
    astray = example("bill left", "balance")
    intents = Intents([*CORPUS, *[example("the bill", "pay")] * 20])
    source = example("settle the bill", "balance")
    assert intents.reject_drift(source, example("so settle the bill", "balance")) is None
    assert intents.reject_drift(source, example("pay and settle the bill", "balance"))
    assert intents.reject_drift(source, astray) is None


def test_the_words_of_a_value_count_for_no_intent():
    source, copy = (
        example(f"show {name}", "balance", Span(5, 5 + len(name), "account")) for name in ("it", "help me")
    )
    assert Intents(CORPUS).reject_drift(source, copy) is None


def test_held_out_examples_teach_nothing():
    copy = example("show invoice", "balance")
    rival = [example("invoice", "invoice", held_out=held_out) for held_out in (False, True)]
    assert Intents([*CORPUS, rival[0]]).reject_drift(CORPUS[1], copy)
    assert Intents([*CORPUS, rival[1]]).reject_drift(CORPUS[1], copy) is None


def test_a_run_refuses_copies_that_drift():
    corpus = [example(text, "reset") for text in ("reset password", "locked out", "login fails", "new pin")]
    corpus += CORPUS[6:]
    made = augment(corpus, only="phrases", copies=60, originals=False)
    said = [copy.turns[0].text for copy in made if copy.origin.source == corpus[0].id]
    assert len(said) > 10
    assert made.summary.rejected["nearer another intent"]
    assert "can you help me reset password" not in said
