import pytest

from svm_course import datasets

WIDE = """id,day,x,y,ok,town,none,label
1,2024-01-02,1.5,5,TRUE,Ulm,,a
2,2024-01-03,2,,false,Rom,,b
3,2024-01-04,3,7,true,Ulm,,b
"""


def read(text, label="label", **options):
    return datasets.read_table(text.encode(), label, **options)


@pytest.mark.parametrize(
    ("text", "options", "x"),
    [
        ("x;label\n1,250;a\n2,500;b", {"decimal": ","}, [1.25, 2.5]),
        ("x;label\n1,250;a\n2,500;b", {"decimal": "."}, [1250, 2500]),
        ("x;label\n1,5;a\n2.500;b", {"decimal": ","}, [1.5, 2500]),
        ("x;label\n1.000,5;a\n2.500;b", {}, [1000.5, 2500]),
        ("x label\n1  a\n2 b", {"separator": " "}, [1, 2]),
        ("n,7\nx,label\n1,a\n2,b", {"header_row": 2}, [1, 2]),
        ("1,a\n2,b", {"header_row": 0, "label": "column 2"}, [1, 2]),
        ("x,label\n1,a\n-999.0,a\n2,b", {"missing": -999}, [1, 2]),
        ("x,label\n1,a\nLost,a\n0,b\n2,b", {"missing": ["lost", 0]}, [1, 2]),
        ("x,label\n1,EU\n2,NA\n3,AS", {"missing_labels": []}, [1, 2, 3]),
        ("x,label\n1,EU\n2,NA\n3,AS", {"missing_labels": "NA"}, [1, 3]),
        (WIDE, {"features": "X"}, [1.5, 2, 3]),
        (WIDE, {"features": ["id"]}, [1, 2, 3]),
        (WIDE, {"ignore": iter(["y", "ok"])}, [1.5, 2, 3]),
    ],
)
def test_an_option_settles_the_reading(text, options, x):
    assert read(text, **options).X.T.tolist() == [x]


def test_merge_case_decides_whether_labels_are_one_class():
    text = "x,label\n1,Aa\n2,aa\n3,aa\n4,b"
    assert read(text).classes == ("aa", "b") and "'Aa' as 'aa'" in read(text).notes[0]
    assert read(text, merge_case=False).classes == ("Aa", "aa", "b")


@pytest.mark.parametrize("encoding", ["cp1251", "windows-1251", "utf-16-le", "utf-8-sig", "UTF8"])
def test_the_encoding_given_is_used(encoding):
    table = datasets.read_table("x,y\n1,да\n2,нет".encode(encoding), "y", encoding=encoding)
    assert table.y.tolist() == ["да", "нет"] and not table.notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decimal": ";"}, "decimal must be"),
        ({"separator": "tab"}, "one character"),
        ({"header_row": 9}, "no filled row"),
        ({"encoding": "klingon"}, "not klingon text"),
        ({"features": ["x", "label"]}, "cannot be a feature too"),
        ({"features": "day"}, "Row 2, column 'day': '2024-01-02' is not a number"),
        ({"label": None}, "Name the column to predict"),
        ({"features": "none"}, "Every row lacks a value"),
        ({"ignore": ["x", "y", "ok"]}, "No column of numbers"),
        ({"label": "town"}, "needs two classes"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        read(WIDE, **options)


def test_a_sheet_shows_the_kinds_and_a_table_tells_what_it_left_out():
    sheet = datasets.read_sheet(WIDE.encode())
    kinds = ["identifiers", "dates", "numbers", "numbers", "true/false", "text", "empty", "text"]
    assert list(sheet.kinds.values()) == kinds
    table = sheet.table("label")
    assert table.X.tolist() == [[1.5, 5, 1], [3, 7, 1]]
    assert "'id' (identifiers), 'day' (dates), 'town' (text), 'none' (empty)" in table.notes[0]
    assert "Left out row 3 for missing values in 'y' (1)." in table.notes
