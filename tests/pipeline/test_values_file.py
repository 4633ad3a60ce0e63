import pytest

from reparley.demo.corpus import demo_corpus
from reparley.errors import InputError
from reparley.pipeline.survey import survey
from reparley.pipeline.values_file import read_values

INVENTORY = survey(demo_corpus()).inventory
ROW = {"restaurant_name": "Café Zed, Inc", "phone_number": "0555"}


def read(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_values(path, INVENTORY)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.json", '{"Restaurants": [{"restaurant_name": "Café Zed, Inc", "phone_number": "0555"}]}'),
        ("v.yaml", "Restaurants:\n- restaurant_name: Café Zed, Inc\n  phone_number: 0555\n"),
        ("v.csv", 'restaurant_name,phone_number\n"Café Zed, Inc",0555\n'),
        ("v.CSV", "\ufeffOur places;\r\n\r\nRestaurant Name;Phone Number;\r\n Café Zed, Inc ;0555;\r\n;;\r\n"),
        ("v.tsv", "Restaurants.restaurant_name\tphone_number\nCafé Zed, Inc\t0555"),
    ],
)
def test_every_form_gives_the_same_row(tmp_path, name, content):
    assert read(tmp_path, name, content) == {"Restaurants": [ROW]}


def test_a_bare_slot_stands_for_it_in_every_domain(tmp_path):
    rows = read(tmp_path, "v.csv", "slot,value\ncity,Oslo\nRestaurants.time,8 pm\n")
    assert rows == {"Restaurants": [{"city": "Oslo"}, {"time": "20:00"}], "Hotels": [{"city": "Oslo"}]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.yaml", "citty: [Oslo]", "citty, item 1: unknown slot 'citty'; did you mean 'city'"),
        ("v.csv", "city,cuisne\nOslo,Thai", "the header: unknown slot 'cuisne'; did you mean 'cuisine'"),
        ("v.csv", "name\nFjord", "unknown slot 'name'; did you mean one of hotel_name, restaurant_name"),
        ("v.csv", "city\nPortland, OR", "line 2: a cell is under no slot"),
        ("v.json", '{"time": ["soon"]}', "time, item 1: time takes a time such as 17:30, not 'soon'"),
        ("v.json", '{"date": ["01/02/2024"]}', "takes a date such as"),
        ("v.json", '{"party_size": [99]}', "the schema has no such value"),
        ("v.json", '{"city": [["Oslo"]]}', "not a list or a mapping"),
        ("v.json", '{"city": ["' + "x" * 201 + '"]}', "the limit is 200"),
        ("v.json", '{"city":\n[', "line 2: not valid JSON"),
        ("v.json", '["Oslo"]', "expected a slot's name"),
        ("v.csv", "", "there is no value in it"),
        ("v.csv", "city\nTromsø".encode("latin-1"), "not UTF-8"),
        ("v.txt", "Oslo", "unknown slot 'Oslo'.*the first line names the slots"),
        ("v.xlsx", "PK", "values come in a"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(tmp_path, name, content)
    assert name in str(error.value)
