import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

from svm_course import datasets
from svm_course.tables import workbook as reader

FIRST = [["x", "label"], [1.234, "a"], [2, "b"]]
SECOND = [["x", "label"], [7, "c"], [8, "d"]]


def workbook(edit=None, **sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(file)
    return file.getvalue()


def test_several_sheets_of_numbers_are_offered_and_one_is_chosen():
    content = workbook(First=FIRST, Second=SECOND)
    with pytest.raises(datasets.AmbiguityError) as caught:
        datasets.read_sheet(content)
    assert (caught.value.option, caught.value.choices) == ("sheet", ("First", "Second"))
    assert datasets.read_table(content, "label", sheet="second").X.tolist() == [[7], [8]]
    with pytest.raises(ValueError, match="Choose from 'First', 'Second'"):
        datasets.read_sheet(content, sheet="Third")


def test_sheets_that_are_prose_or_hidden_are_passed_over_and_told():
    def hide(book):
        book["Old"].sheet_state = "hidden"

    content = workbook(hide, About=[["Read me"]], Old=SECOND, Data=FIRST)
    table = datasets.read_table(content, "label")
    assert table.X.tolist() == [[1.234], [2]]
    assert table.notes == ("Read the sheet 'Data', and not 'About', 'Old'.",)


def test_a_cell_formatted_as_percent_agrees_with_one_typed_so():
    def as_percent(book):
        book["Data"]["A2"].number_format = "0%"

    content = workbook(as_percent, Data=[["x", "label"], [0.25, "a"], [0.5, "b"]])
    typed = b"x,label\n25%,a\n50 %,b\n"
    for source in (content, typed):
        assert datasets.read_table(source, "label").X.tolist() == [[0.25], [0.5]]


def test_a_number_that_became_a_date_is_a_typo():
    content = workbook(Data=[*FIRST, [datetime.date(2024, 5, 1), "a"], [3, "b"]])
    with pytest.raises(ValueError, match="Row 4, column 'x': '2024-05-01"):
        datasets.read_table(content, "label")


def edited(content, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def test_hidden_rows_and_columns_are_read_and_told():
    def hide(book):
        book["Data"].row_dimensions[3].hidden = book["Data"].column_dimensions["A"].hidden = True

    table = datasets.read_table(workbook(hide, Data=FIRST), "label")
    assert table.X.tolist() == [[1.234], [2]] and "hides column A, row 3" in table.notes[0]


def test_a_merged_label_holds_for_all_of_its_rows():
    def merge(book):
        book["Data"].merge_cells("B3:B5")

    table = datasets.read_table(workbook(merge, Data=[*FIRST, [3], [4], [5]]), "label")
    assert table.y.tolist() == list("abbb") and "Left out row 6" in table.notes[0]


def test_a_formula_is_read_by_its_saved_value_or_named_for_lacking_one():
    content = workbook(Data=[["x", "twice", "label"], [1, "=2*A2", "a"], [1, "=2*A3", "b"]])
    for label in ("label", "twice"):
        with pytest.raises(ValueError, match="Row 2, column 'twice' holds a formula with no saved"):
            datasets.read_table(content, label)
    assert datasets.read_table(content, "label", ignore="twice").feature_names == ("x",)
    saved = edited(content, b"</f>", b"</f><v>2</v>")
    assert datasets.read_table(saved, "label").X.tolist() == [[1, 2], [1, 2]]


def test_a_color_that_cannot_be_read_is_named_as_the_cause():
    content = edited(workbook(Data=FIRST), b'<color theme="1"', b'<color rgb="red"')
    with pytest.raises(ValueError, match="has a color or another style"):
        datasets.read_sheet(content)


def test_stored_numbers_need_no_decimal_mark_beside_typed_ones():
    content = workbook(Data=[["x", "y", "label"], [1.234, "1,5", "a"], [2.5, 0.25, "b"]])
    assert datasets.read_table(content, "label").X.tolist() == [[1.234, 1.5], [2.5, 0.25]]


def test_an_old_or_damaged_workbook_is_refused():
    with pytest.raises(ValueError, match=r"old \.xls .* Save it as \.xlsx"):
        datasets.read_sheet(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504))
    with pytest.raises(ValueError, match="damaged workbook"):
        datasets.read_sheet(workbook(Data=FIRST)[:-100])


def test_a_small_file_that_unpacks_past_the_limit_is_refused():
    file = io.BytesIO(workbook(Data=FIRST))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("padding", bytes(reader.MAX_UNPACKED_BYTES))
    with pytest.raises(ValueError, match="limit of 50 MB"):
        datasets.read_sheet(file.getvalue())


def test_one_far_cell_cannot_spread_the_table_past_the_cell_limit():
    def stray(book):
        book["Data"]["XFD1"] = "far"

    for source in (workbook(stray, Data=FIRST * 110), b"x,y" + b"," * 9999 + b"\n1,2" * 600):
        with pytest.raises(ValueError, match="limit of 5,000,000 cells"):
            datasets.read_sheet(source)
