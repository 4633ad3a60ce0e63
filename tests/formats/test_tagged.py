"""The `bio` and `conll` formats."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builders import dialogue, spanned
from reparley import augment, convert, read, write
from reparley.dialogue.model import Dialogue, Span, Turn
from reparley.errors import InputError
from reparley.formats.utterances import tags

COMMENTED = """\
# id = a
# text = Fly to New York, please.
# text-de = Bitte nach New York.
# lang = en
# intent = book
# slots: 7:15:city
1\tFly\tbook\tO
2\tto\tbook\tO
3\tNew\tbook\tB-city
4\tYork\tbook\tI-city
5\t,\tbook\tO
6\tplease\tbook\tO
7\t.\tbook\tO

"""
CONLL_2003 = """\
-DOCSTART- -X- -X- O

Flights NNS B-NP O
to TO B-PP O
Oslo NNP B-NP I-city
#cheap JJ B-NP O

From IN B-PP O
Lima NNP B-NP I-city
Quito NNP I-NP B-city

"""


@pytest.fixture
def bio(tmp_path):
    def save(texts, tagged, intents=None):
        (tmp_path / "bio").mkdir()
        for name, text in {"seq.in": texts, "seq.out": tagged, "label": intents}.items():
            if text is not None:
                (tmp_path / "bio" / name).write_bytes(text.encode())
        return tmp_path / "bio"

    return save


def turns(path):
    return [one.turns[0] for one in read(path)]


def copy_of(tmp_path, text, value):
    (tmp_path / "in.conll").write_text(text)
    made = augment(tmp_path / "in.conll", only="values", values={"city": [value]}, copies=1, originals=False)
    return write(made, tmp_path / "out.conll").notes, (tmp_path / "out.conll").read_text()


def test_bio_is_read_however_it_was_saved_and_keeps_its_odd_tags(bio, tmp_path):
    folder = bio("\ufefffly to  são paulo \r\n\r\nto 北京\r\n", "O O B-city I-city\nO I-city\n\n", "book\ngo")
    assert [(t.text, t.intent, spanned(t)) for t in turns(folder / "seq.in")] == [
        ("fly to são paulo", "book", ["são paulo"]),
        ("to 北京", "go", ["北京"]),
    ]
    convert(folder, tmp_path / "out", "bio")
    assert (tmp_path / "out/seq.out").read_text() == "O O B-city I-city\nO I-city\n"


def test_bio_tags_follow_a_longer_value_and_no_label_file_is_invented(bio, tmp_path):
    folder = bio("to oslo now\n", "O B-city O\n")
    write(augment(folder, only="values", values={"city": ["St. Louis"]}, copies=1), out := tmp_path / "out")
    assert (out / "seq.in").read_text() == "to oslo now\nto st. louis now\n"
    assert (out / "seq.out").read_text() == "O B-city O\nO B-city I-city O\n"
    assert not (out / "label").exists()


@pytest.mark.parametrize(
    ("tagged", "intents", "message"),
    [
        ("O O\n\nO O\n", None, "seq.out: line 3: there are 1 tokens and 2 tags"),
        ("O city\nO\n", None, "seq.out: line 1: 'city' is not a tag"),
        ("O O\nO\n", "x\n", "label: it ends after 1 examples, and seq.in goes on"),
        (None, None, "no seq.out"),
    ],
)
def test_bio_faults_name_their_place(bio, tagged, intents, message):
    with pytest.raises(InputError, match=message):
        turns(bio("a b\nc\n", tagged, intents))


def test_other_text_is_cut_at_punctuation_and_at_the_edges_of_spans(tmp_path):
    nested = Dialogue("nested", (Turn("user", "New York", (Span(0, 8, "city"), Span(4, 8, "town"))),))
    written = write([dialogue("[Oslo](city)'s at [5:30](time)?"), nested], tmp_path / "out", "bio")
    assert (tmp_path / "out/seq.in").read_text() == "Oslo ' s at 5:30 ?\n"
    assert (tmp_path / "out/seq.out").read_text() == "B-city O O O B-time O\n"
    assert any("left out (the first is nested)" in note for note in written.notes)
    with pytest.raises(InputError, match="without a suffix"):
        write([nested], tmp_path / "out.txt", "bio")


@pytest.mark.parametrize("text", [COMMENTED, CONLL_2003, COMMENTED + "# the end\n\n"])
def test_conll_comes_back_as_it_was(tmp_path, text):
    (tmp_path / "in.txt").write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
    convert(tmp_path / "in.txt", tmp_path / "out.conll", "conll")
    assert (tmp_path / "out.conll").read_text() == text


def test_comments_and_columns_follow_a_copy(tmp_path):
    notes, text = copy_of(tmp_path, COMMENTED, "Oslo")
    assert text == (
        "# id = a~1\n# text = Fly to Oslo, please.\n# lang = en\n# intent = book\n# slots: 7:11:city\n"
        "1\tFly\tbook\tO\n2\tto\tbook\tO\n3\tOslo\tbook\tB-city\n4\t,\tbook\tO\n5\tplease\tbook\tO\n6\t.\tbook\tO\n\n"
    )
    assert "# text-de" in notes[0]


def test_a_copy_keeps_the_scheme_and_only_the_cells_that_still_hold(tmp_path):
    _, text = copy_of(tmp_path, CONLL_2003, "San Jose")
    assert text == "Flights NNS _ O\nto TO _ O\nSan _ _ I-city\nJose _ _ I-city\n#cheap JJ _ O\n\n"


def test_a_very_long_copy_keeps_no_cells(tmp_path):
    notes, text = copy_of(tmp_path, "to\tTO\tO\n" * 200 + "Rome\tNNP\tB-city\n", "Oslo")
    assert text == "to\t_\tO\n" * 200 + "Oslo\t_\tB-city\n\n"
    assert "copies have _ in the extra columns" in notes[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2\tto\tbook\tO", "2\tto\tO", "line 8: the line has 3 columns"),
        ("I-city", "city", "line 10: 'city' is not"),
    ],
)
def test_conll_faults_name_their_line(tmp_path, old, new, message):
    (tmp_path / "in.conll").write_text(COMMENTED.replace(old, new) + COMMENTED * 2)
    with pytest.raises(InputError, match=message):
        turns(tmp_path / "in.conll")


@given(
    st.lists(st.sampled_from(["O", "B-a", "I-a", "B-b/c", "I-b/c"]), min_size=1, max_size=8),
    st.sampled_from(["IOB1", "IOB2", "BIOES", "BILOU"]),
)
def test_tags_mean_what_seqeval_takes_them_to_mean_in_every_scheme(tagged, scheme):
    seqeval = pytest.importorskip("seqeval.metrics.sequence_labeling")
    turn = tags.spaced(["x"] * len(tagged), " ".join(tagged))
    expected = [(slot, first * 2, last * 2 + 1) for slot, first, last in seqeval.get_entities(tagged)]
    assert [(span.slot, span.start, span.end) for span in turn.spans] == expected
    written = tags.write(turn, tags.Tokeniser().cut(turn, tokenised=True), scheme)
    assert tags.spaced(turn.text.split(), " ".join(written)) == turn


def test_an_empty_token_of_the_corpus_is_not_handed_on_to_copies():
    tokeniser = tags.Tokeniser()
    tokeniser.learn(Turn("user", "Time的"), ["Time", "", "的"])
    assert tokeniser.cut(Turn("user", "a Time的"), tokenised=False) == [(0, 1), (2, 6), (6, 7)]
