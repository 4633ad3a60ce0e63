from reparley.dialogue.remembering import by_text, lazy
from reparley.dialogue.words import Phrases, pieces


def test_a_text_is_remembered_until_long_ones_crowd_it_out():
    asked = []
    note = by_text(100)(asked.append)
    for text in ("a", "a", "b" * 700_000, "c" * 700_000, "a"):
        note(text)
    assert [text[0] for text in asked] == ["a", "b", "c", "a"]


def test_a_lazy_attribute_is_worked_out_once_for_each_object():
    class Box:
        @lazy
        def content(self):
            return []

    one, other = Box(), Box()
    assert one.content is one.content
    assert one.content is not other.content


def test_a_value_as_long_as_a_turn_is_found():
    phrases, value = Phrases(), " ".join(f"word{n}" for n in range(5000))
    phrases.add(value, "long")
    phrases.add("x" * 80, "code")
    text = f"say {value} {'x' * 80}"
    assert phrases.find(pieces(text)) == [(4, 4 + len(value), "long"), (len(text) - 80, len(text), "code")]
