import json
import re
from pathlib import Path

import pytest

from builders import trip
from reparley import ReparleyError, augment, check, to_dicts
from reparley.demo.corpus import demo_corpus

EXAMPLES = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8"), re.S
)
CHAT = {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}], "origin": "web"}


def row(city, /, **more):
    entity = {"start": 10, "end": 10 + len(city), "label": "city", "value": city, "role": "to"}
    return {"text": f"Flight to {city} please", "label": 3, "entities": [entity], **more}


@pytest.mark.parametrize(
    "given",
    [
        row("Oslo", source="web", tokens=["a"]),
        {"text": "To NYC", "entities": [{"start": 3, "end": 6, "entity": "city", "value": "New York"}]},
        {"text": "To Oslo", "intent": "book", "entities": [[3, 7, "city"]]},
        {"text": "2 seats", "entities": [{"start": 0, "end": 1, "slot": "seats", "value": 2}], "origin": "Rome"},
        CHAT,
    ],
)
def test_a_row_comes_back_as_it_went_in(given):
    assert to_dicts([given]) == [{"id": "0", "origin": None} | given]
    assert check(given).faults == []


def test_copies_have_their_sources_shape_and_no_stale_column():
    rows = [row(city, city=city, source="web", tokens=["x"]) for city in ("Oslo", "Lisbon", "Cairo")]
    copies = to_dicts(augment(rows, only="values", copies=2, originals=False))
    assert len(copies) >= 3
    for copy in copies:
        city, origin = copy["entities"][0]["value"], copy.pop("origin")
        assert city != rows[int(origin["source"])]["city"]
        assert copy == row(city, city=None, source="web", tokens=None, id=copy["id"])


def test_origins_and_whole_dialogues_survive_json():
    corpus = list(augment([trip(), row("Oslo"), row("Rome")], only="values"))
    rows = json.loads(json.dumps(to_dicts(corpus)))
    assert to_dicts(rows) == rows
    assert [again.origin for again in augment(rows, only="values") if again.id in ("d~1", "1~1")] == [
        copy.origin for copy in corpus if copy.id in ("d~1", "1~1")
    ]


def test_offsets_that_miss_their_value_are_a_fault():
    given = {"text": "To Oslo", "entities": [{"start": 3, "end": 6, "entity": "city", "value": "Oslo"}]}
    assert [fault.kind for fault in check(given).faults] == ["span-mismatch"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("Hi", "expected a dict"),
        ({"sentence": "Hi"}, "needs a `text`.*it has sentence"),
        ({"text": float("nan")}, "its text is None"),
        ({"text": "Hi", "entities": [{"start": "0", "end": 2, "entity": "x"}]}, "an entity needs"),
        ({"text": "Hi", "entities": "[]"}, "Expected `array`"),
        ({"turns": [{"speaker": "bot", "text": "Hi"}]}, r"turns\[0\]\.speaker"),
        ({"messages": []}, "messages: the list is empty"),
    ],
)
def test_a_bad_row_is_named(given, message):
    with pytest.raises(ReparleyError, match=f"row 1: .*{message}"):
        check([row("Oslo"), given])


def test_whole_dialogues_survive_arrow():
    datasets = pytest.importorskip("datasets")
    rows = to_dicts([trip("a"), trip("b", "Rome"), *list(demo_corpus())[:5]])
    data = datasets.Dataset.from_list(rows)
    assert to_dicts(data) == to_dicts(data.to_pandas()) == rows
    with pytest.raises(ReparleyError, match="several splits"):
        check(datasets.DatasetDict(train=data))


@pytest.mark.parametrize("library", ["datasets", "pandas"])
def test_the_examples_in_the_manual(library):
    pytest.importorskip(library)
    (example,) = (code for code in EXAMPLES if re.search(f"^(import|from) {library}", code, re.M))
    exec(example, names := {})
    rows = to_dicts(names["augmented"])
    assert sum(each["origin"] is not None for each in rows) == 4 * sum(each["origin"] is None for each in rows) > 0
    assert all(each["text"][e["start"] : e["end"]].istitle() for each in rows for e in each["entities"])
    assert check(rows).faults == []
