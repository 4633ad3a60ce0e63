import csv

import pytest
from openpyxl import Workbook, load_workbook

from builders import spanned, texts, trip
from reparley import augment, convert, read, write
from reparley.errors import InputError

CLEAN = 'text,intent\n"Fly to [Zürich](city), please",book\nhi 😀 你好,greet\n'
FORMULAS = 'text,intent\n=1+1,sum\n@bot hi,greet\n-5,number\n"\'=quoted",odd\n'


@pytest.fixture
def table(tmp_path):
    def save(text, name="in.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def labels(path):
    return [(turn.text, turn.intent, spanned(turn)) for one in read(path) for turn in one.turns]


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def copied(path, **values):
    written = write(augment(path, only="values", values=values, copies=1, originals=False), path.with_name("o.csv"))
    return rows(written.path)[1:]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        "Intents, 2024\n\n" + CLEAN.replace("text,intent", "Utterance, LABEL "),
        "sep=;\nText;Intent;\nFly to [Zürich](city), please;book;\n;;\nhi 😀 你好;greet\n",
        "intent\ttext\nbook\tFly to [Zürich](city), please\ngreet\thi 😀 你好",
    ],
)
def test_tables_as_people_save_them(table, saved):
    assert labels(table(saved)) == [("Fly to Zürich, please", "book", ["Zürich"]), ("hi 😀 你好", "greet", [])]


def test_stray_quotes_in_a_tsv_are_text_and_links_are_not_marks(table):
    saved = 'text\tintent\n"hi" he said\ta\n"open\tb\n12"\tc\n"two\nlines"\td\n[docs](https://a.b)\te\n'
    said = [text for text, _, _ in labels(table(saved, "in.tsv"))]
    assert said == ['"hi" he said', '"open', '12"', "two\nlines", "[docs](https://a.b)"]


def test_a_table_comes_back_through_xlsx_and_tsv(table, tmp_path):
    path = first = table('Our data\r\nText,intent,notes\r\n"To [NYC](city:New York), ""now""",book,"a\nb"\r\n')
    for name in ("a.xlsx", "b.tsv", "c.csv"):
        path = convert(path, tmp_path / name, "table").path
    assert path.read_bytes() == first.read_bytes()


def test_formulas_stay_text(table, tmp_path):
    source = table(FORMULAS)
    convert(source, tmp_path / "out.csv", "table")
    convert(source, tmp_path / "out.xlsx", "table")
    assert [row[0] for row in rows(tmp_path / "out.csv")[1:]] == ["'=1+1", "'@bot hi", "-5", "'=quoted"]
    assert {cell.data_type for cell in load_workbook(tmp_path / "out.xlsx").active["A"]} == {"s"}
    assert labels(tmp_path / "out.csv") == labels(tmp_path / "out.xlsx") == labels(source)


def test_slot_columns_follow_and_cells_that_may_be_stale_are_emptied(table):
    path = table("id,text,intent,city,french,source,length\n7,Fly to Oslo,book,Oslo,Vol pour Oslo,web,11\n")
    assert copied(path, city=["Rome"]) == [["7~1", "Fly to Rome", "book", "Rome", "", "web", ""]]


def test_a_column_of_tags_follows(table):
    path = table("text,intent,tags\nfly to oslo,book,O O B-city\n")
    assert copied(path, city=["San Jose"]) == [["fly to san jose", "book", "O O B-city I-city"]]


def test_rows_make_dialogues_whose_values_change_together(table):
    path = table("Dialogue ID,Role,Text,slot_city,state\na,Customer,To Oslo,Oslo,\n,Agent,Oslo it is,,city=Oslo\n")
    assert copied(path, city=["Rome"]) == [
        ["a~1", "Customer", "To Rome", "Rome", ""],
        ["a~1", "Agent", "Rome it is", "", ""],
    ]


def test_rows_of_a_test_split_are_neither_copied_nor_drawn_from(table):
    path = table("text,intent,split\nto [Oslo](city),book,train\nto [Xanadu](city),book,Test\n")
    said = [texts(one)[0] for one in augment(path, only="values", copies=8)]
    assert (len(said), said.count("to Xanadu")) == (10, 1)


def test_other_dialogues_become_rows(tmp_path):
    write([trip()], tmp_path / "out.csv", "table")
    (again,) = read(tmp_path / "out.csv")
    assert [(t.speaker, t.text, spanned(t)) for t in again.turns] == [
        (t.speaker, t.text, spanned(t)) for t in trip().turns
    ]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("a,b\n1,2\n", "header that names a `text` column"),
        ("text,intent\n", "no row below the header"),
        ("text,intent\nhi,a\nwell, hello,a\n", "line 3: a cell is under no heading; put quotes"),
        ('text,intent\nhi,a\n"open,a\nmore,a\n', "line 3: a quoted cell does not end"),
        ("text,Text,intent\na,b,c\n", "line 1: two columns are headed"),
        ("speaker,text\nAnna,hi\n", "line 2: the speaker 'Anna' is not known"),
        ('text,entities\nto Oslo,"[[3, 7, 1]]"\n', "the column 'entities' cannot be read"),
    ],
)
def test_faults_name_their_cause(table, saved, message):
    with pytest.raises(InputError, match=message):
        labels(table(saved))


def test_a_workbook_must_be_readable_and_have_one_table(table, tmp_path):
    with pytest.raises(InputError, match="not a readable xlsx"):
        read(table(CLEAN, "in.xlsx"))
    book = Workbook()
    for title in ("train", "test"):
        book.create_sheet(title).append(["text", "intent"])
    book.save(tmp_path / "two.xlsx")
    with pytest.raises(InputError, match=r"several sheets hold utterances \(train, test\)"):
        read(tmp_path / "two.xlsx")


def test_a_markdown_fence_is_no_row(table):
    assert labels(table(f"```csv\n{CLEAN}```\n")) == labels(table(CLEAN))
