from datetime import date
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reparley.dialogue.kinds import Kind, kind_of
from reparley.dialogue.language import is_english
from reparley.dialogue.lexicon import MEANINGFUL, PLAIN
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.spoken.dates import date_forms
from reparley.dialogue.spoken.numbers import in_words, read_number, say_number
from reparley.dialogue.spoken.times import read_time, say_time, say_time_anyhow
from reparley.dialogue.words import pieces

MINUTES = st.integers(0, 24 * 60 - 1)


@pytest.mark.parametrize(
    ("text", "value", "found"),
    [
        ("Four seats, or 4", "4", ["Four", "4"]),
        ("twenty-one people", "21", ["twenty-one"]),
        ("twenty-one people", "1", []),
        ("$1,200.50 for 14 nights on the 4th at 4 pm in TR4", "4", []),
        ("one thousand two hundred and forty bucks", "1240", ["one thousand two hundred and forty"]),
        ("Leave at 18:40", "8:40", []),
        ("half past 11 in the morning, so 11:30 am", "11:30", ["half past 11 in the morning", "11:30 am"]),
        ("quarter to 7 in the evening", "18:45", ["quarter to 7 in the evening"]),
        ("at 2:15, not 2:15 am", "14:15", ["2:15"]),
        ("by noon", "12:00", ["noon"]),
        ("March 9th, the 9th, or April 9", "2019-03-09", ["March 9th", "9th"]),
        ("ELY is lovely", "ely", ["ELY"]),
        ("at Kettle 's Yard", "kettle's yard", ["Kettle 's Yard"]),
        ("a guest house", "guesthouse", ["guest house"]),
        ("Bed & Breakfast", "bed and breakfast", ["Bed & Breakfast"]),
        ("İİ then Oslo's port", "oslo", ["Oslo"]),
        ("Cafe\u0301 Rouge", "cafe", []),
        ("我想去故宫看看", "故宫", ["故宫"]),
    ],
)
def test_mentions(text, value, found):
    assert [text[start:end] for start, end in find_mentions(text, value)] == found


@given(st.text("ab1 .,:'-", max_size=20))
def test_ascii_text_splits_like_any_other(text):
    assert pieces(f"{text} é")[:-1] == pieces(text)


@given(st.integers(0, 5_000_000))
def test_a_number_in_words_reads_back(n):
    assert read_number(in_words(n)) == n


@pytest.mark.parametrize(
    ("amount", "like", "said"),
    [(1500, "$950", "$1,500"), (12.5, "$8", "$12.50"), (4.3, "3.9", "4.3"), (60, "Forty bucks", "Sixty bucks")],
)
def test_a_number_is_said_like_the_old_one(amount, like, said):
    assert say_number(float(amount), like) == said


@given(MINUTES, st.integers())
def test_every_way_to_say_a_time_reads_back(minutes, seed):
    assert read_time(say_time_anyhow(minutes, Random(seed)))[0] == minutes


@given(MINUTES, st.sampled_from(["09:05", "5 PM", "5:30 p.m.", "six in the evening", "evening 4:30", "noon"]))
def test_a_time_said_like_another_reads_back(minutes, like):
    assert read_time(say_time(minutes, like, read_time(like)[0]))[0] == minutes


def test_dates_count_from_today_only_when_it_is_known():
    friday = date(2019, 3, 1)
    assert {"tomorrow", "this Saturday", "the 2nd"} <= {*date_forms(date(2019, 3, 2), friday)}
    assert {"next Tuesday", "Tuesday next week"} <= {*date_forms(date(2019, 3, 5), friday)}
    assert all("April" in form for form in date_forms(date(2019, 4, 11), friday))
    assert all("March" in form for form in date_forms(date(2019, 3, 2), None))


@pytest.mark.parametrize(
    ("slot", "values", "kind"),
    [
        ("destination", ["Oslo", "Tromsø"], Kind.PLACE),
        ("destination", ["12 Mill Road"], Kind.ADDRESS),
        ("leaveAt", ["17:15", "after lunch", "09:00"], Kind.TIME),
        ("partySize", ["2", "4"], Kind.COUNT),
        ("number_of_bathrooms", ["2"], Kind.NUMBER),
        ("recipient_account_name", ["Amir"], Kind.PERSON),
        ("movie_name", ["Us"], Kind.TITLE),
        ("hotel_name", ["1 Hotel"], Kind.NAME),
        ("mood", ["calm"], Kind.CATEGORY),
    ],
)
def test_kinds(slot, values, kind):
    assert kind_of(slot, values) is kind


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Book a table at Café Rouge", True),
        ("ok", True),
        ("我想订一家酒店", False),
        ("Ich möchte ein Zimmer", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert is_english([text]) is english


def test_no_word_is_both_plain_and_meaningful():
    assert not PLAIN & MEANINGFUL
