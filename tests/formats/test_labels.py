"""What stands around a table's cells: a header, an index, notes and blanks."""

import numpy as np
import pytest

from tests.support.maps import codes, drawn, read, refusal

WEIGHTS = [[7, 3, 5], [4, 8, 2]]


def weights_of(text, **options):
    reading = read(text, cell_values="weights", **options)
    return reading.board.weights.tolist(), codes(reading)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    "text",
    [
        "|0|1|2\n0|7|3|5\n1|4|8|2",
        '""|"V1"|"V2"|"V3"\n"1"|7|3|5\n"2"|4|8|2',
        "|west|mid|east\nnorth|7|3|5\nsouth|4|8|2",
        "|E|F|G\nD|7|3|5\nE|4|8|2",
        "Costs|||\n|||\n|1|2|3|\n1|7|3|5|\n2|4|8|2|",
    ],
)
def test_a_header_with_an_empty_corner_means_an_index_too(text, separator):
    assert weights_of(text.replace("|", separator)) == (WEIGHTS, [])


@pytest.mark.parametrize(
    "text", ["   0  1  2\n0  7  3  5\n1  4  8  2", '"V1" "V2" "V3"\n"1" 7 3 5\n"2" 4 8 2']
)
def test_a_header_one_cell_short_above_numbered_rows_means_an_index_too(text):
    assert weights_of(text) == (WEIGHTS, [])


def test_labels_that_could_be_a_row_with_a_cell_missing_wait_for_the_options():
    text = ",10,20,30\n2.5,7,3,5\n5,4,8,2"
    assert "`header=true` and `index=true`" in refusal(weights_of, text).detail
    assert weights_of(text, header=True, index=True) == (WEIGHTS, [])


@pytest.mark.parametrize("text", [",5,2,9\n1,1,1,1", ",1,1\n1,1,1", ",#,.\n.,.,."])
def test_a_row_that_only_lacks_its_first_cell_is_refused(text):
    assert "empty" in refusal(read, text, cell_values="weights").detail


@pytest.mark.parametrize(
    ("text", "option", "rows"),
    [("0,1,2\n7,3,5\n4,8,2", "header", WEIGHTS), ("A,B\n0,7\n1,4\n2,9", "index", [[7], [4], [9]])],
)
def test_counting_labels_that_could_not_be_cells_are_dropped(text, option, rows):
    assert weights_of(text) == (rows, [f"{option}-dropped"])
    assert weights_of(text, **{option: True}) == (rows, [])
    assert "weight of 0" in refusal(read, text, cell_values="weights", **{option: False}).detail


@pytest.mark.parametrize(
    ("text", "option", "shapes"),
    [
        ("1,2,3\n7,3,5\n4,8,2", "header", [(3, 3), (2, 3)]),
        ("1.0 7 3\n2.0 4 8\n3.0 9 9", "index", [(3, 3), (3, 2)]),
        ("a,b,c\n1,7,3\n2,4,8\n3,9,9", "index", [(3, 3), (3, 2)]),
    ],
)
def test_counting_labels_that_could_be_cells_wait_for_an_option(text, option, shapes):
    assert f"`{option}=true`" in refusal(weights_of, text).detail
    assert [np.shape(weights_of(text, **{option: each})[0]) for each in (False, True)] == shapes


def test_a_count_of_two_is_cells_if_it_can_be_and_is_never_dropped_on_a_guess():
    assert weights_of("1,2\n7,3") == ([[1, 2], [7, 3]], [])
    assert drawn(read("0,1\n1,1").board) == [".#", "##"]
    assert "`index=true`" in refusal(weights_of, "0,5\n1,7").detail


@pytest.mark.parametrize("name", ["row", "ID", "Unnamed: 0"])
def test_a_column_that_its_header_calls_an_index_is_one(name):
    assert weights_of(f"{name},a,b,c\n8,7,3,5\n9,4,8,2") == (WEIGHTS, [])


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3\n1,2,3",
        "1,2,3\n4,5,6",
        "1,1\n2,2\n3,3",
        "1,2,3",
        "2,3,4\n9,9,9",
        "1,2,4\n9,9,9",
        "C,A,B\n1,2,3\n5,5,5",
    ],
)
def test_a_slope_is_no_label(text):
    assert weights_of(text)[1] == []


def test_a_header_and_an_index_that_both_count_from_the_corner_are_dropped():
    reading = read("0,1,2,3\n1,1,0,1\n2,0,0,0\n3,0,0,1")
    assert (drawn(reading.board), codes(reading)) == (
        ["#.#", "...", "..#"],
        ["header-dropped", "index-dropped"],
    )


def test_both_options_false_keep_the_index_under_names():
    text = ",a,b\n1,7,3\n2,4,8"
    assert weights_of(text, header=False, index=False) == ([[1, 7, 3], [2, 4, 8]], [])


@pytest.mark.parametrize(
    "text", ["y\\x,0,1,2\n0,7,3,5\n1,4,8,2", "Costs\nname,a,b,c\nnorth,7,3,5\nsouth,4,8,2"]
)
def test_labels_with_a_named_corner_need_the_options(text):
    refusal(read, text, cell_values="weights")
    assert weights_of(text, header=True, index=True) == (WEIGHTS, [])


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("void void 3", "void"),
        ("2 sea land", "sea"),
        ("-nan(ind) -nan(ind) -nan(ind)", "-nan(ind)"),
        ("sea sea sea", "sea"),
        ("#DIV/0! #REF!", "#DIV/0!"),
        ("1 1 1 checked by the night shift", "checked"),
    ],
)
def test_a_line_above_that_could_be_a_row_is_refused_by_its_first_unknown_word(line, word):
    assert f"symbol {word!r}" in refusal(read, f"{line}\n7 3 5\n4 8 2", cell_values="weights").detail


def test_a_title_with_as_many_words_as_a_row_can_be_dropped_by_an_option():
    text = "Costs floor 2\n7 3 5\n4 8 2"
    assert weights_of(text, header=True) == (WEIGHTS, [])
    assert "as a title, or as a row" in refusal(weights_of, text, header=False, index=False).detail


def test_a_first_row_with_a_misspelt_word_of_the_legend_is_no_header():
    legend = {"sand": "open", "rock": "wall", "lava": "solid"}
    assert "'lvaa'" in refusal(read, "sand,rock,lvaa\nsand,sand,rock", legend=legend).detail
    assert "'lake'" in refusal(read, "lake,hill,wood\nsand,sand,rock", legend=legend).detail


@pytest.mark.parametrize(
    ("text", "pointer"),
    [("Plan\na,b,Remark\n0,1,new door\n0,0,old", "/board/0/2"), ("name,a,b\nr1,0,1\nr2,0,0", "/board/0/0")],
)
def test_a_column_of_words_is_blamed_and_not_the_header(text, pointer):
    error = refusal(read, text)
    assert (error.errors[0].pointer, "If it is a note" in error.detail) == (pointer, True)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("|||\n|#|#|\n|||", ["....", ".##.", "...."]),
        ("Ground floor||\n||\nS|#|G", ["...", "S#G"]),
        ('""|"#"\n""|""', [".#", ".."]),
        ("|1|0\n1|0|\n", [".#.", "#.."]),
        ("||\n||", ["...", "..."]),
    ],
)
def test_a_blank_that_the_legend_names_is_a_cell_wherever_it_stands(text, rows, separator):
    assert drawn(read(text.replace("|", separator), legend={"": "open"}).board) == rows


def test_with_blanks_as_cells_an_empty_corner_waits_for_the_options():
    text, legend = ",0,1,2\n0,,1,\n1,1,,0", {"": "solid"}
    assert "empty corner" in refusal(read, text, legend=legend).detail
    assert drawn(read(text, legend=legend, header=True, index=True).board) == ["@#@", "#@."]


def test_options_of_two_formats_cannot_both_hold():
    refusal(read, "0,1\n0,0", header=True, spaced=True, code="invalid-request")


@pytest.mark.parametrize("text", ["a,b,c,d\n7,3,5,\n4,8,2,", ",a,b,c,d\n0,7,3,5,\n1,4,8,2,"])
def test_a_blank_column_that_has_a_header_is_not_dropped_in_silence(text):
    assert "has a header, but is empty" in refusal(weights_of, text).detail
    assert read(text, cell_values="weights", legend={"": "open"}).board.cols == 4


@pytest.mark.parametrize("header", ["X,Y,cost", "x,y,z", "cost,col,row", "lon,lat,height"])
def test_a_list_of_points_is_refused_unless_an_option_says_that_it_is_a_grid(header):
    text = f"{header}\n7,3,5\n4,8,2"
    assert "list of points" in refusal(weights_of, text).detail
    assert weights_of(text, header=True) == (WEIGHTS, [])


def test_a_sheets_column_letters_are_no_coordinates():
    assert weights_of(",".join("ABCDEFGHIJ") + "\n" + ",".join("5" * 10)) == ([[5] * 10], [])


@pytest.mark.parametrize("title", [",Site plan", ",a,b,c,d"])
def test_a_title_after_an_empty_cell_is_no_header_and_costs_no_column(title):
    assert weights_of(f"{title}\n7,3,5\n4,8,2")[0] == WEIGHTS
