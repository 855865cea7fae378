import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svm_course import datasets

CLEAN = "x,y,label\n1.5,2000,a\n-3.25,4,b\n0.5,7,a\n2.75,-1,b\n"
X = [[1.5, 2000], [-3.25, 4], [0.5, 7], [2.75, -1]]
FRAME = pd.read_csv(io.StringIO(CLEAN))
BOOK = io.BytesIO()
FRAME.to_excel(BOOK)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
TEXTS = [
    GERMAN.replace("2000", "2.000"),
    "sep=;\n" + GERMAN,
    CLEAN.replace(",", "\t"),
    CLEAN.replace(",", "   "),
    "# " + CLEAN.replace(",", " "),
    CLEAN.replace("\n", "\r"),
    "Plots 1 2 3 and 4\n" + CLEAN + "Source: the lab, 2024\n",
    '"x","y","label"\n' + "".join(f'"{9 - k}",{row}\n' for k, row in enumerate(CLEAN.split()[1:])),
    CLEAN.replace("\n", ",\r\n\r\n"),
    CLEAN.replace(",", " , ").replace("label", "LABEL").replace("7 , a", "7 , A"),
    CLEAN.replace("2000", '"$2,000"'),
    "My data\n\n" + CLEAN + "Total,2010,\n",
    CLEAN + "NA,3,a\n",
    FRAME.to_csv(),
    FRAME.set_axis([1, 2, 3, 4]).to_csv(sep="\t", index_label=False),
    CLEAN + "1.5,2010,Total\n",
    CLEAN.replace("0.5", "\ufeffx,y,label\n0.5"),
    CLEAN.replace("7,a", "7,a\u200b"),
    CLEAN.replace("-", "−"),
]
SOURCES = [CLEAN.encode("utf-8-sig"), BOOK.getvalue(), io.StringIO(CLEAN)]
UPLOAD = ({"name": "mine.csv", "content": memoryview(CLEAN.encode())},)


@pytest.mark.parametrize("source", [*map(str.encode, TEXTS), *SOURCES, UPLOAD], ids=type)
def test_every_spelling_gives_the_clean_table(source):
    table = datasets.read_table(source, label="label")
    assert (table.X.tolist(), table.y.tolist()) == (X, list("abab"))
    assert table.feature_names == ("x", "y")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0.5", "O.5"), "Row 4, column 'x': 'O.5'"),
        (CLEAN.replace("0.5", "0,5"), "Row 4 has 4 cells"),
        (CLEAN.replace("0.5", '"0.5'), "Line 4 opens a quotation"),
        (CLEAN.replace("label", "kind"), "Choose from 'x', 'y', 'kind'"),
        ("x;label\n1,234;a\n2,345;b\n", "decimal='.'.*decimal=','"),
        ("x;label\n1,5;a\n2.500;b\n", "Row 3, column 'x': '2.500' is 2500 if"),
        ("x,label\n1,5,a\n2,5,b\n", "Row 2 has 3 cells"),
        ("x,label\n1,\n2,\n", "'label' holds no labels"),
        ("kind,size,size\nlabel,x,y\na,1,2\nb,3,4\na,5,6\n", "pass header_row="),
        ("x\n1\n2\n", "fewer than two columns"),
        ("x,label\n1,0\n2,1\n3,O\n4,1\n", "Row 4, column 'label': 'O'"),
        ("x,label\n1,a\n2$5,b\n3,a\n", "Row 3, column 'x'"),
        ("x,Label,LABEL\n1,a,a\n2,b,b\n", "could be any of 'Label', 'LABEL'"),
        ("x,label\n1,a\n2," + "b" * 201, "too long for a label"),
        ("x,label\n1,EU\n2,NA\n3,AS\n", "missing_labels"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        datasets.read_table(text.encode(), label="label")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("x,label\n1.234,a\n2.345,b\n", "'1.234' has a decimal point"),
        ("x,start date,label\n1,45001,a\n2,45009,b\n", "'start date' (dates)"),
        ("k,label\n" + "".join(f"{i}.5,{i % 2}\n" for i in range(20)), "order of 'k'"),
    ],
)
def test_a_doubtful_column_gets_a_note(text, note):
    assert note in "".join(datasets.read_table(text.encode(), label="label").notes)


@pytest.mark.parametrize(
    ("source", "message"),
    [(UPLOAD * 2, "holds 2 files"), (FRAME, "from a DataFrame"), ("nowhere.csv", "no file")],
    ids=range(3),
)
def test_a_source_that_is_not_one_file_is_refused(source, message):
    with pytest.raises(ValueError, match=message):
        datasets.read_sheet(source)


def test_a_last_row_is_not_a_total_for_holding_a_name_like_max():
    content = b"x,name,label\n1,Al,0\n2,Bo,1\n3,Max,1\n"
    assert datasets.read_table(content, label="label").y.tolist() == [0, 1, 1]


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="10 MB"):
        datasets.read_table(b"1" * 10_000_001, label="label")


def test_the_published_penguins_are_read_and_the_gaps_told(capsys):
    table = datasets.read_table(datasets.penguins_csv(), label="species")
    assert table.X[:, :4].tolist() == datasets.penguins().X.tolist()
    told = capsys.readouterr().out
    assert "2 rows (5, 273)" in told and "'island' (text)" in told


def test_two_encodings_of_an_accent_are_one_class():
    text = io.StringIO("x,label\n1,thé\n2,the\u0301\n3,the\u0301\n4,b\n")
    assert datasets.read_table(text, label="label").y.tolist() == ["thé"] * 3 + ["b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["thé", "Größe", "año", "µm", "Ærø", "5 €/kg", "l’œuf"])
def test_accents_survive_in_a_short_file(encoding, word):
    content = f"{word},y\n1,{word}\n2,b\n".encode(encoding)
    if encoding.startswith("utf-8"):
        encoding = None
    else:
        with pytest.raises(datasets.AmbiguityError, match=f"encoding='{encoding}'"):
            datasets.read_sheet(content)
    table = datasets.read_table(content, label="y", encoding=encoding)
    assert (table.feature_names, table.y.tolist()) == ((word,), [word, "b"])


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not UTF-8 text"), (b"", "empty"), (b"x,y", "no rows")],
)
def test_a_file_that_holds_no_table_is_refused(content, message):
    with pytest.raises(ValueError, match=message):
        datasets.read_sheet(content)


def test_notes_print_on_an_ascii_terminal(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    monkeypatch.setattr("sys.stdout", terminal)
    table = datasets.read_table("x,café,y\n1,u,a\n2,v,b\n".encode(), label="y")
    assert rb"'caf\xe9' (text)" in terminal.buffer.getvalue() and "café" in table.notes[0]


@settings(max_examples=40)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False)), st.sampled_from(".,"))
def test_what_pandas_writes_is_read_to_the_last_bit(values, decimal):
    values = [0.5, 1.5, *values]
    frame = pd.DataFrame({"x": values, "y": (["a", "b"] * len(values))[: len(values)]})
    content = frame.to_csv(sep=";", decimal=decimal).encode()
    assert datasets.read_table(content, label="y").X[:, 0].tolist() == values


@pytest.mark.parametrize("typo", ["1_0", "inf", "1e999", "1-2", "1.2.3", "5%", "1,5"])
def test_one_typo_in_a_long_column_is_found(typo):
    column = [f"{i}.5" for i in range(500)]
    column[321] = typo
    text = "x;y\n" + "".join(f"{cell};{i % 2}\n" for i, cell in enumerate(column))
    with pytest.raises(ValueError, match=f"Row 323, column 'x': '{typo}'"):
        datasets.read_table(text.encode(), label="y")
