import json

import pytest

from builders import dialogue, spanned, system, texts
from knowledge_builders import INSTANCES, KNOWLEDGE, cite, instance, load, save
from reparley import Corpus, ReparleyError, augment, check, convert, read, write
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.knowledge import Snippets
from reparley.dialogue.model import Dialogue, Turn
from reparley.methods.entities import Entities
from reparley.methods.values.generators import gender_of


def copies(corpus, method=None, **options):
    return list(augment(corpus, recipe=[method or Entities()], originals=False, **options))


def test_a_name_changes_in_all_its_spellings_and_in_its_documents(tmp_path):
    for copy in copies(save(tmp_path, INSTANCES[3:])):
        (subject,) = copy.knowledge
        new = subject.name.title()
        assert [text.lower() for text in texts(copy)[1:]] == [
            text.lower() for text in (f"There is {new}.", f"Is it quiet at {new}?", f"Yes, {new}'s guests say so.")
        ]
        assert Snippets([subject]).text(copy.turns[-1].citations[0]) == f"{subject.name} is quiet."


def test_what_the_place_is_and_where_it_is_stay(tmp_path):
    for copy in copies(save(tmp_path, INSTANCES[1:2])):
        (subject,) = copy.knowledge
        core = subject.name.removesuffix(" GUEST HOUSE").removeprefix("THE ").lower()
        assert copy.turns[1].text == f"Try the {core} guesthouse, on Alderwick Road."
        assert copy.turns[2].text.lower() == f"could you tell me if the {core} really has good views?"
        assert "alde" not in repr(subject).lower()


@pytest.mark.parametrize(
    "texts",
    [
        ("Is Kymmoy quiet? I mean kimmoi.", "Yes."),
        ("Is it quiet?", "Yes."),
        ("Is the Ferry Hotel quiet, so near the ferry?", "Yes."),
    ],
)
def test_a_subject_stays_if_a_mention_is_in_doubt_or_there_is_none(tmp_path, texts):
    assert copies(save(tmp_path, [instance(*texts, cites=[cite("restaurant", 7), cite("hotel", 1)])])) == []


def test_the_longest_name_wins_and_one_that_could_be_either_stays(tmp_path):
    asked = instance("Is Noodle Shack Riverside slow?", "Noodle Shack Riverside is.", cites=[cite("restaurant", 9)])
    unclear = instance("Is Noodle Shack slow?", "It is.", cites=[cite("restaurant", 9)])
    made = copies(save(tmp_path, [asked, unclear]))
    assert {copy.origin.source for copy in made} == {"1"}
    assert all(len(copy.knowledge) == 1 and "Riverside" not in "".join(texts(copy)) for copy in made)


def test_the_knowledge_grows_with_the_base_and_not_with_the_corpus(tmp_path):
    many = [instance(f"Is Kymmoy quiet at table {n}?", "Yes.", cites=[cite("restaurant", 7)]) for n in range(30)]
    augmented = augment(save(tmp_path / "in", many), only="entities", copies=3)
    write(augmented, tmp_path / "out")
    write(augmented, tmp_path / "native.jsonl", "reparley")
    convert(tmp_path / "native.jsonl", tmp_path / "back", "dstc11")
    logs, _, knowledge = load(tmp_path / "out")
    assert (len(logs), len(knowledge["restaurant"]), knowledge["hotel"]) == (120, 6, KNOWLEDGE["hotel"])
    assert load(tmp_path / "back") == load(tmp_path / "out")
    assert [one.id for one in read(tmp_path / "out")][:3] == ["1", "1~1", "1~2"]


def test_the_users_name_replaces_the_whole_name_of_the_most_cited(tmp_path):
    (copy,) = copies(save(tmp_path, INSTANCES[1:2]), copies=1, values={"hotel": {"name": ["Hotel Miramar"]}})
    assert copy.turns[-1].text == "Guests of Hotel Miramar love the views."
    assert copy.knowledge[0].name == "HOTEL MIRAMAR"


def test_with_labels_only_names_change():
    source = dialogue(
        "Book [Alder Lodge](hotel_name) in [Oslo](city) at [5 pm](time).", system("Alder Lodge it is.")
    )
    made = copies([source])
    assert len(made) == 4
    for copy in made:
        name, *others = spanned(copy.turns[0])
        assert (others, copy.turns[1].text) == (["Oslo", "5 pm"], f"{name} it is.")
        assert copy.turns[0].states[0].values["hotel_name"] == (name,) != ("Alder Lodge",)


def test_with_a_database_names_stay_inside_it_unless_asked():
    rows = [{"name": "Alder Lodge", "phone": "0123 456789"}, {"name": "Birch Lodge", "phone": "0123 987654"}]
    source = dialogue("Call [Alder Lodge](name).", system("It is on [0123 456789](phone)."))
    corpus = Corpus.of([source], database={"travel": rows})
    assert [texts(copy) for copy in copies(corpus)] == [("Call Birch Lodge.", "It is on 0123 987654.")]
    made = copies(corpus, Entities(beyond_database=True))
    assert {copy.turns[1].text for copy in made} == {"It is on 0123 456789."}
    assert {"Alder Lodge", "Birch Lodge"}.isdisjoint(spanned(copy.turns[0])[0] for copy in made)


def test_a_name_that_another_label_repeats_stays():
    assert copies([dialogue("Try [Lovell Lodge](hotel_name).", system("[The Lovell](hotel_name) is full."))]) == []


def test_results_follow_and_the_default_recipes_setting_leaves_labels_alone():
    demo = demo_corpus()
    made = copies(demo, copies=1)
    assert len(made) >= 10
    assert check(Corpus.of(made, demo.schema)).faults == []
    assert copies(demo, Entities(find=("knowledge",))) == []


def test_ner_finds_names_where_nothing_is_labelled():
    spacy = pytest.importorskip("spacy")
    if not spacy.util.is_package("en_core_web_sm"):
        pytest.skip("spaCy's English pipeline is not installed")
    said = ("I met Sarah Whitlock in Paris, on Victor Hugo Avenue.", "Did she, Sarah Whitlock, like it?")
    made = copies([Dialogue("a", (Turn("user", said[0]), Turn("system", said[1])))])
    assert len(made) == 4
    for copy in made:
        name = copy.turns[0].text.removeprefix("I met ").removesuffix(" in Paris, on Victor Hugo Avenue.")
        assert (copy.turns[1].text, copy.turns[0].spans) == (f"Did she, {name}, like it?", ())
        assert "Whitlock" not in json.dumps(texts(copy))


def test_a_missing_pipeline_fails_before_any_work():
    with pytest.raises(ReparleyError, match=r"spacy"):
        copies([dialogue("Hello")], Entities(pipeline="xx_no_such_pipeline"))


@pytest.mark.parametrize(("names", "people"), [(("John", "Maria"), True), (("Copper Kettle", "Elm Lodge"), False)])
def test_a_slot_called_name_holds_people_if_its_values_are_theirs(names, people):
    found = copies([dialogue(f"It is for [{name}](name)", id=name) for name in names])
    assert {
        (" " not in name and gender_of(name) is not None) for copy in found for name in spanned(copy.turns[0])
    } == {people}
