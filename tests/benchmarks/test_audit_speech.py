import pytest

from benchmarks.audit.speech import plain, says


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Half past eleven in the morning", "11:30"),
        ("quarter to 1 in the afternoon", "12:45"),
        ("quarter to 12 in the morning", "11:45"),
        ('6 o"clock in the evening', "18:00"),
        ("12 am", "00:00"),
        ("9:05", "09:05"),
        ("day after tomorrow", "2019-03-03"),
        ("this Sunday", "2019-03-03"),
        ("Monday next week", "2019-03-04"),
        ("on the 9th of this month", "2019-03-09"),
        ("one thousand two hundred and ten bucks", "1210"),
        ("$1,210.50", "1210.5"),
        ("March 1st at 6:30 pm", "2019-03-01 at 18:30"),
        ("for three at evening 7", "for 3 at 19:00"),
        ("01223 244955", "01223244955"),
        ("A&B, on the east side", "a and b on the east"),
        ("the 30th of March first class", "2019-03-30 first class"),
        ("one two", "1 2"),
        ("I do n't", "i do not"),
    ],
)
def test_spoken_forms_reduce_to_their_value(text, expected):
    assert plain(text, True) == expected


def test_a_value_is_not_found_inside_a_longer_one():
    assert not says(plain("Leave at 18:40", False), plain("8:40", False))
