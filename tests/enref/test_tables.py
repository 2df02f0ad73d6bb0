import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enref import InputError, tables
from tests.support.workbooks import workbook


def cells(content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return [row.cells for row in tables.read_table(io.BytesIO(data), ["name", "text"], **options)]


@pytest.mark.parametrize(
    "content",
    [
        'name,text\nZoé,"Hi, you"\n',
        "\ufeffname;text\r\nZoé;Hi, you\r\n",
        "name\ttext\rZoé\tHi, you",
        "sep=;\nname;text\nZoé;Hi, you\n;\n",
        'My chats,,\n,,\n Text ,NAME,Seen\n\n"Hi, you", Zoé ,yes\n',
        '"name", "text"\n"Zoé", "Hi, you"\n',
        'name,text,\nZoé,"Hi, you",\nname,text,\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert cells(content) == [{"name": "Zoé", "text": "Hi, you"}]


def test_optional_columns_and_missing_cells_are_empty():
    assert cells("name,text\nZoé", optional=["age"]) == [{"name": "Zoé", "text": "", "age": ""}]


def test_a_columns_own_name_wins_over_an_alias():
    assert cells("who,name,text\na,b,c", aliases={"who": "name"})[0]["name"] == "b"
    assert cells("who,text\na,c", aliases={"who": "name"})[0]["name"] == "a"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "the file is empty"),
        ("Title\nname,words\n", "line 2: .*Missing: text"),
        ("name,text,Text\n", 'line 1: two columns are headed "text"'),
        ('name,text\na,"b\nc"\nd,e,f', "line 4: the row has more cells"),
        ('name,text\na,"b\nc,d', "line 2: a double quote is unclosed"),
        ("name,text\nZoé,Hi".encode("cp1252"), "line 2: this is not UTF-8"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        cells(content)


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    rows = [
        ["My list"],
        [],
        [None, "Count", "NAME"],
        [None, 3.0, " Zoë "],
        [],
        [None, None, "'-Al"],
    ]
    book = workbook(notes=[["Name"], ["Made in May"]], people=rows)

    assert list(tables.read_table(book, ["name", "count"])) == [
        (4, {"name": "Zoë", "count": "3"}),
        (6, {"name": "-Al", "count": ""}),
    ]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({}, "the file is empty"),
        ({"a": [["name", "age"]]}, "Missing: count"),
        ({title: [["name", "count"]] for title in "ab"}, "“a” and “b” both fit"),
        ({"a": [["name", "count"], *[[str(n) * 9000] for n in range(9)]]}, "unpacks to more"),
    ],
)
def test_a_workbook_that_cannot_be_used_is_refused_with_the_cause(sheets, message, monkeypatch):
    monkeypatch.setattr(tables, "MAX_WORKBOOK_BYTES", 50_000)
    with pytest.raises(InputError, match=message):
        list(tables.read_table(workbook(**sheets), ["name", "count"]))


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 1)
    with pytest.raises(InputError, match="line 3: more than 1 rows"):
        cells("name,text\na,b\nc,d")


def test_no_text_is_written_as_a_formula_and_numbers_stay_numbers():
    data = tables.write_table(["=a"], [["=1+1", "+1", "-1", "@x", " =1", "\tx", "ok", -1.5, None]])
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        ["'=a"],
        ["'=1+1", "'+1", "'-1", "'@x", "' =1", "'\tx", "ok", "-1.5", ""],
    ]


@given(st.text("'=+-@\",;\n aé").map(str.strip))
def test_what_is_written_reads_back(text):
    assert cells(tables.write_table(["name", "text"], [["a", text]]))[0]["text"] == text


def test_a_merged_cell_counts_in_each_of_its_rows():
    rows = [["My list"], ["name", "kind"], ["Al", "x"], ["Bo"], [], ["Cy"], ["Di"], ["Ed", "y"]]
    book = workbook("A1:B1", "B3:B6", "B8:B20", people=rows)

    found = [tuple(row.cells.values()) for row in tables.read_table(book, ["name", "kind"])]

    assert found == [("Al", "x"), ("Bo", "x"), ("Cy", "x"), ("Di", ""), ("Ed", "y")]
