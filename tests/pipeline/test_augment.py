from typing import ClassVar

import pytest
from msgspec.structs import replace

import reparley
from builders import DOMAIN, dialogue, texts, trip
from reparley import Corpus, InputError, Origin, ReparleyError, Service, Slot, Span, augment
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.corpus import Part
from reparley.dialogue.edit import Edit
from reparley.methods.base import WordMethod
from reparley.methods.phrases import Phrases
from reparley.methods.typos import Typos
from reparley.methods.values import Values
from reparley.pipeline import copier


class Negates(WordMethod, frozen=True, kw_only=True):
    """A method that the guard always refuses."""

    name: ClassVar[str] = "negates"

    def edit(self, wording, rng):
        return [Edit(wording.free[0].start, wording.free[0].start, "never ")]


def ids(corpus):
    return [dialogue.id for dialogue in corpus]


def test_each_original_is_followed_by_its_copies():
    sources = [trip("a"), trip("b", "Rome")]
    made = list(augment(sources, copies=2, only="typos", seed=7))
    assert ids(made) == ["a", "a~1", "a~2", "b", "b~1", "b~2"]
    assert [made[0], made[3]] == sources
    assert made[4].origin == Origin("b", ("typos",), 7)
    assert list(augment(sources, copies=2, only="typos", seed=7, originals=False)) == made[1:3] + made[4:]


def test_copies_depend_on_the_seed_and_not_on_their_neighbours():
    alone = list(augment(trip("b"), only="typos"))
    assert list(augment([trip("a", "Rome"), trip("b")], only="typos"))[5:] == alone
    assert list(map(texts, augment(trip("b"), only="typos", seed=1))) != list(map(texts, alone))


def test_the_result_is_lazy_and_the_same_on_every_pass():
    passes = []

    def parts():
        passes.append(1)
        return [Part("one.json", iter([trip("a")])), Part("two.json", iter([trip("b", "Rome")]))]

    corpus = augment(Corpus(parts=parts, format="sgd"), copies=1)
    assert not passes
    assert list(corpus) == list(corpus)
    assert [(part.file, ids(part.dialogues)) for part in corpus.parts()] == [
        ("one.json", ["a", "a~1"]),
        ("two.json", ["b", "b~1"]),
    ]
    assert (corpus.format, corpus.summary.read, corpus.summary.new) == ("sgd", 2, 2)
    assert len(passes) == 4  # three of ours, and the survey


def test_the_summary_is_of_a_whole_pass():
    corpus = augment([trip("a"), trip("b", "Rome")])
    next(iter(corpus))
    assert corpus.summary.new == 8


def test_ids_in_use_are_skipped_wherever_they_are():
    made = ids(augment([trip("a"), trip("a~2", "Rome")], copies=2, only="typos"))
    assert made == ["a", "a~1", "a~3", "a~2", "a~2~1", "a~2~2"]


def test_augmenting_again_repeats_nothing():
    again = list(augment(augment(trip(), only="drop"), only="drop"))
    assert len(set(ids(again))) == len(set(map(texts, again))) == len(again) > 15


def test_dialogues_that_share_an_id_keep_their_own_copies():
    made = list(augment([trip("a"), trip("a", "Rome"), trip("a")], copies=2, only="typos"))
    assert ids(made) == ["a", "a~1", "a~2", "a", "a~3", "a~4", "a", "a~5", "a~6"]
    assert ["Rome" in texts(dialogue)[0] for dialogue in made] == [False] * 3 + [True] * 3 + [False] * 3
    assert len(set(map(texts, made))) == 8


def test_no_copy_equals_a_later_original():
    corpus = augment([dialogue("Book the room", id="a"), dialogue("Book room", id="b")], only="drop", copies=1)
    assert ids(corpus) == ["a", "b"]
    assert corpus.summary.shortfall == {"no more variants": 1, "nothing to change": 1}


def test_held_out_dialogues_are_written_and_never_copied():
    held = trip("test", "Rome", held_out=True)
    corpus = augment([held, trip()], copies=1, originals=False)
    assert ids(corpus) == ["test", "d~1"]
    assert next(iter(corpus)) == held
    assert (corpus.summary.read, corpus.summary.held_out, corpus.summary.requested) == (2, 1, 1)


def test_rejections_are_counted_and_bounded():
    summary = augment(trip(), recipe=[Negates()]).summary
    assert (summary.new, summary.shortfall) == (0, {"rejected": 4})
    assert summary.rejected == {"new negation": copier.MAX_ATTEMPTS}


def test_no_copy_is_only_noise_where_the_recipe_has_more_to_offer():
    summary = augment(dialogue("I would really like that one"), recipe=[Values(), Typos()]).summary
    assert (summary.new, set(summary.rejected)) == (0, {"only noise", "unchanged"})


def test_methods_can_take_turns_by_weight(tmp_path):
    (recipe := tmp_path / "r.yaml").write_text(
        "version: 1\ncombine: false\nmethods: {values: {weight: 3}, typos: }"
    )
    made = augment(trip(), recipe=recipe, copies=8, originals=False)
    assert sorted(copy.origin.methods for copy in made) == [("typos",)] * 2 + [("values",)] * 6


def test_a_method_that_keeps_being_rejected_is_left_out():
    corpus = augment(trip(), recipe=[Negates(turns=0.5), Values()], originals=False)
    assert [copy.origin.methods for copy in corpus] == [("values",)] * 4
    assert corpus.summary.rejected["new negation"] >= 4 * copier.MAX_STRIKES


def test_a_light_method_steps_in_when_the_heavy_one_has_nothing():
    recipe = [Values(), Phrases(weight=1e-6)]
    assert augment(dialogue("I would really like some help"), recipe=recipe).summary.methods == {"phrases": 4}


def test_the_summary_counts_changed_and_noisy_turns():
    summary = augment(trip(), recipe=[Typos(turns=0.5)]).summary
    assert (summary.user_turns, summary.changed_share, summary.noise_share) == (8, 0.5, 0.5)


def test_the_default_recipe_changes_much_and_adds_little_noise():
    summary = augment(demo_corpus()).summary
    assert summary.new == summary.requested
    assert 0 < summary.noise_share <= 0.2 < summary.changed_share


def test_progress_counts_sources():
    told = []
    list(augment([trip("a"), trip("b", "Rome")], progress=lambda *counts: told.append(counts)))
    assert told == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("span", "message"),
    [
        (Span(0, 999, "city", DOMAIN), "does not fit"),
        (Span(0, 1, "cty", DOMAIN), "did you mean 'city'"),
        (Span(0, 1, "city", "travels"), "unknown service 'travels'"),
    ],
)
def test_a_malformed_dialogue_stops_the_run_before_any_output(span, message):
    first, second, third = trip().turns
    broken = dialogue(first, replace(second, spans=(span,)), third, id="b")
    schema = {DOMAIN: Service({"city": Slot(), "time": Slot()})}
    corpus = Corpus(parts=lambda: [Part("in.json", [trip("a"), broken])], schema=schema)
    with pytest.raises(InputError, match=f"^in.json: dialogue b, turn 1: .*{message}"):
        next(iter(augment(corpus)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"copies": 0}, "--copies"),
        ({"copies": 10**9}, "--copies"),
        ({"copies": 1.5}, "--copies"),
        ({"seed": 2**64}, "--seed"),
        ({"only": "drop", "values": {"city": ["Bath"]}}, "leaves out"),
        ({"values": "absent.json"}, "absent.json: no such file"),
    ],
)
def test_bad_arguments_are_refused_at_once(arguments, message):
    with pytest.raises(ReparleyError, match=message):
        augment([], **arguments)


def test_a_missing_extra_is_refused_at_once(monkeypatch):
    monkeypatch.setattr("reparley.backends.extras.find_spec", lambda module: None)
    with pytest.raises(ReparleyError, match=r"pip install .*neural"):
        augment([], only="contextual-insert")


def test_every_public_name_resolves():
    assert [getattr(reparley, name).__name__ for name in reparley.__all__] == reparley.__all__
