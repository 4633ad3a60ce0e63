"""What holds for every registered method. A new row in the registry is enrolled by itself."""

import copy
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rewriters
from benchmarks.linear import SHAPES
from builders import dialogue, spanned, system, texts, user
from reparley import Corpus, augment, check, list_methods
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.heard import heard
from reparley.methods import REGISTRY, find_method
from reparley.methods.base import Context, Stage
from reparley.pipeline.candidate import Step, make_candidate
from reparley.pipeline.survey import survey

DEMO = demo_corpus()
NEGATION = re.compile(r"\b(no|nope|nah|not|never|nothing|none|without)\b|n't", re.IGNORECASE)
SEEDS = st.integers(0, 2**32)
CLAUSES = st.sampled_from(
    [
        "I would really like the coach",
        "please get me a seat to [Oslo](city)",
        "we could be leaving from [São Paulo](origin)",
        "I think it should be at [7:05 pm](time)",
        "I do not want the [Old Mill](hotel_name)",
        "so I can pay [$8.25](price) 🙂",
        "İt is just  a\tthought",
        "我想要 the very best",
        "ok",
    ]
)


@st.composite
def utterances(draw):
    clauses = draw(st.lists(CLAUSES, min_size=1, max_size=3, unique=True))
    return "".join(clause + draw(st.sampled_from([". ", ", ", " , ", "?\n", " and ", "! "])) for clause in clauses)


@st.composite
def corpora(draw):
    """A few of the demo's dialogues, or one made of awkward text."""
    if draw(st.booleans()):
        chosen = draw(st.lists(st.sampled_from(list(DEMO)), min_size=1, max_size=3, unique_by=lambda d: d.id))
        return Corpus.of(chosen, DEMO.schema)
    said = draw(st.lists(utterances(), min_size=1, max_size=5))
    return Corpus.of([dialogue(*[(system if at % 2 else user)(text) for at, text in enumerate(said)])])


@pytest.fixture(scope="module", params=REGISTRY)
def method(request):
    kind = find_method(request.param)
    if request.param in rewriters.NAMES:
        with rewriters.configured(request.param) as configured:
            yield configured
    elif "model" in kind.__struct_fields__:
        yield kind(model=str(request.getfixturevalue("tiny_masked_lm")))
    else:
        yield kind(judge="") if "judge" in kind.__struct_fields__ else kind()


def copies(corpus, method, seed):
    return list(augment(corpus, recipe=[method], copies=2, seed=seed, originals=False))


def test_the_catalogue_describes_every_method():
    assert [method.name for method in list_methods()] == list(REGISTRY)
    assert all(method.summary.endswith(".") and "weight" in method.settings for method in list_methods())


def test_it_makes_copies(method):
    assert len(copies(DEMO, method, 0)) >= 10


@settings(max_examples=25)
@given(corpora(), SEEDS)
def test_labels_stay_right(method, corpus, seed):
    sources, made = {source.id: source for source in corpus}, copies(corpus, method, seed)
    assert check(Corpus.of(made, corpus.schema)).faults == []
    assert len({texts(d) for d in (*corpus, *made)}) == len(sources) + len(made)
    for new in made:
        assert new.origin.methods == (method.name,)
        if method.stage != Stage.STRUCTURE:
            for before, after in zip(sources[new.origin.source].turns, new.turns, strict=True):
                assert_same_labels(before, after, method.stage)


@pytest.mark.parametrize(("shape", "length"), SHAPES.items())
def test_labels_stay_right_in_a_long_input(method, shape, length):
    source = Corpus.of([shape(list(DEMO), length)], DEMO.schema)
    made = list(augment(source, recipe=[method], copies=1, originals=False))
    known = {fault.kind for fault in check(source).faults}
    assert {fault.kind for fault in check(Corpus.of(made, DEMO.schema)).faults} <= known
    assert made or method.name not in ("drop", "typos", "speech")


def test_a_copy_does_not_depend_on_the_dialogues_before_it(method):
    def candidates(dialogues):
        context = Context(survey(DEMO).inventory, corpus=DEMO)
        prepare, made = method.start(context), {}
        for source in (Source(one, DEMO.schema) for one in dialogues):
            steps = [Step(method, prepare, *prepare([source]))]
            made[source.dialogue.id] = make_candidate(source, steps, context.inventory, context.random(source), id)
        return made

    some = list(DEMO)[::3]
    assert candidates(some) == candidates(reversed(some))


def assert_same_labels(before, after, stage):
    assert [act.name for act in after.acts] == [act.name for act in before.acts]
    if stage == Stage.VALUES:
        return
    assert after.text == before.text or before.speaker == "user"
    assert bool(NEGATION.search(after.text)) == bool(NEGATION.search(before.text)) or stage == Stage.DELIVERY
    if stage == Stage.WORDING:
        assert (spanned(after), after.acts, after.states) == (spanned(before), before.acts, before.states)
    else:
        assert list(map(heard, spanned(after))) == list(map(heard, spanned(before)))
        assert [act.canonical for act in after.acts] == [act.canonical for act in before.acts]


@settings(max_examples=10)
@given(corpora(), SEEDS)
def test_it_depends_on_the_seed_alone_and_changes_nothing_else(method, corpus, seed):
    untouched, state = copy.deepcopy(list(corpus)), random.getstate()
    first = copies(corpus, method, seed)
    assert random.getstate() == state
    assert list(corpus) == untouched
    random.random()
    assert copies(corpus, method, seed) == first
