"""Drawings, tables and judges' inputs, as people type and save them."""

import textwrap
import tracemalloc

import pytest

from gridroute.model.limits import Limits
from tests.support.maps import codes, drawn, inline, read, refusal

BOARD = [".#.", "..#"]


@pytest.mark.parametrize(
    "text",
    [
        ".#.\n..#",
        "\ufeff\n\n.#.\r\n..#\r\n\r\n",
        ".#.\r..#\r",
        ".#.\r\r\n..#\r\r\n",
        "  \n.#.  \n..#\t\n \n",
        ". # .\n. . # ",
        " # \n  #",
        "0,1,0\n0,0,1",
        "0, 1, 0\n0, 0, 1",
        "0;1;0\n0;0;1",
        "0\t1\t0\t\n0\t0\t1",
        "  0   1 0\n  0   0\t1",
        '"0","1","0"\n"0","0","1"',
        "'0' '1' '0'\n'0' '0' '1'",
        "0.0,1.0,0.0\n0.0,0.0,1.0",
        "0,0;1,0;0,0\n0,0;0,0;1,0",
        "0.000e+00 1.000e+00 0.000e+00\n0.000e+00 0.000e+00 1.000e+00",
        '0,1,0,,\n0,0,1,"",\n,,,,\n"","",""\n\n',
        ".,#,.\n.,.,#",
    ],
)
def test_text_gives_the_same_board_however_it_is_laid_out(text):
    assert drawn(inline(text)) == drawn(read(text).board) == BOARD


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize(
    "title",
    [
        "Warehouse",
        "Warehouse on floor 2",
        "Level 1",
        "Plan||\n||\n",
        '"Floor 2, east wing"',
        "# exported on 2024-01-05\n=======",
        "A|B|C",
        "c0|c1|c2",
        "left|middle|right",
        "sep=|",
        "MATLAB export",
        "# saved with nrows 2 and ncols 3",
        "resolution: 5 cm each",
        "倉庫の地図",
    ],
)
def test_a_title_above_a_table_is_dropped(title, separator):
    assert drawn(read(f"{title}\n0|1|0\n0|0|1\n".replace("|", separator)).board) == BOARD


@pytest.mark.parametrize(
    "first",
    ["0,O,0", "x,x,x", "#,x,.", "start,0,0", "true,false,true", "1 m,2 m,3 m", "$1,$2,$3", "010", "0"],
)
def test_a_first_row_with_a_slip_is_not_dropped_as_a_title(first):
    assert "as a title, or as a row" in refusal(read, f"{first}\n0,1,0\n0,0,1").detail


@pytest.mark.parametrize("separator", [",", " "])
def test_a_first_row_with_marks_is_a_row(separator):
    assert drawn(read("S|#|#\n0|0|0\n1|0|G".replace("|", separator)).board) == ["S##", "...", "#.G"]


@pytest.mark.parametrize(
    "text", ["1,5;2\n-1;3,25", '"1,5",2\n-1,"3,25"', "1,5\t2\n-1\t3,25", "1.5;2\n\N{MINUS SIGN}1;3.25"]
)
def test_decimal_commas_are_read_where_they_cannot_be_separators(text):
    board = inline(text, "weights")
    assert (drawn(board), board.weights.tolist()) == (["..", "#."], [[1.5, 2], [1, 3.25]])


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("1,5 2,5\n1,5 2,5", "decimal comma", "two cells"),
        ('"1,250",2\n1,2', "decimal comma", "thousands mark"),
        ("1,250\t2\n1\t2", "decimal comma", "thousands mark"),
        ("1.250;2,5\n1;2", "decimal point", "thousands mark"),
        ("1.250,5;2\n1;2", "decimal comma", "thousands mark"),
        ("1.5\n2.5", "a drawing", "a table of one column"),
        (".. #\n....", "an open cell", "a gap between cells"),
        ("  S#\n   G", "an indent", "open cells"),
        ("2413\n321\n3255", "a drawing", "one column"),
        ("2.5e+00\n-1.0e+00", "a drawing", "one column"),
        (". . .\n.....", "an open cell", "a gap between cells"),
        ("1,1\n\n1,1", "a stray line", "a row left blank"),
        ("2 2\n1 3\n4 1", "a judge's input of 2 x 2", "a table of 3 x 2"),
    ],
)
def test_what_reads_two_ways_is_refused_naming_both(text, one, other):
    detail = refusal(read, text, cell_values="weights").detail
    assert "two ways" in detail and one in detail and other in detail


def test_a_separator_that_the_legend_names_reads_two_ways_unless_only_one_works():
    assert "',' is a cell" in refusal(read, "0,1\n1,0", legend={",": "wall"}).detail
    assert drawn(read("0,1\n...", legend={",": "solid"}).board) == [".@#", "..."]


@pytest.mark.parametrize(
    ("text", "format", "size"),
    [
        ("2 2\n1 3\n4 1", "judge", (2, 2)),
        ("2 2\n1 3\n4 1", "table", (3, 2)),
        ("1.5\n2.5", "drawing", (2, 3)),
        ("Depth\n1.5\n25", "table", (2, 1)),
    ],
)
def test_format_settles_it(text, format, size):
    reading = read(text, format=format, cell_values="weights")
    assert (reading.format, reading.board.kinds.shape) == (format, size)


@pytest.mark.parametrize(
    ("text", "pointer", "words"),
    [
        ("Plan\n0,0,0\n0,,0", "/board/1/1", "empty"),
        (",0,0\n,0,0", "/board/0/0", "empty"),
        ("0\t\t0\n0\t0\t0", "/board/0/1", "empty"),
        ("0,0\n0,nan", "/board/1/1", "'nan'"),
        ("0,0\n0,1_0", "/board/1/1", "'1_0'"),
        ("0,0\n0,1e999", "/board/1/1", "finite"),
        ("0,x\n0,y", "/board/0/1", "'x'"),
        ("My map\n...\n...", "/board/0/0", "only a table may have one"),
        ("0,0\n0;0", "/board/1", "ragged"),
        ("0,0\n0,0\nThe end", "/board/2", "ragged"),
        ("...\n.\ud800.", "/board/1/1", "unknown symbol"),
    ],
)
def test_a_fault_is_named_by_its_row_and_column_on_the_board(text, pointer, words):
    error = refusal(inline, text)
    assert error.errors[0].pointer == pointer
    assert words in error.detail


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("S  \n## \nG  ", ["S..", "##.", "G.."]),
        ("   \n # \n   ", ["...", ".#.", "..."]),
        ("S #G", ["S.#G"]),
        ("S #\n  G  \n###\n ", ["S.#", "..G", "###"]),
        ("#### \n#S # \n# G# \n#### \n \n", ["####", "#S.#", "#.G#", "####"]),
        ("####  \n#S    \n####", ["####", "#S..", "####"]),
    ],
)
def test_without_dots_or_digits_a_space_is_open_unless_it_is_plainly_stray(text, rows):
    assert drawn(inline(text)) == rows


@pytest.mark.parametrize("indent", ["  ", "    ", "\t"])
@pytest.mark.parametrize(
    "text",
    [
        "S.#\n#.G",
        "S . #\n# . G",
        "010\n001",
        "0,1,0\n0,0,1",
        "0\t1\t0\n0\t0\t1",
        "2 3 1\n010\n001",
        "2 3\n  #\n## ",
        "#### \n#S # \n#  G \n#### ",
        "height 2\nwidth 2\nmap\n.T\n..",
    ],
)
def test_an_indent_on_every_line_changes_nothing(text, indent):
    indented = textwrap.indent(text, indent)
    for board in (inline(indented), inline(f"\n{indented}\n{indent}"), read(indented).board):
        assert drawn(board) == drawn(inline(text))


def test_spaces_that_start_every_line_are_cells_if_the_legend_names_them():
    assert drawn(inline("  S#\n   G", legend={" ": "open"})) == ["..S#", "...G"]
    assert drawn(inline(["  S#", "   G"])) == ["..S#", "...G"]


@pytest.mark.parametrize(
    "text",
    ["12\n3\n45", "12.0\n3.0\n45.0", "cost\r\n12\r\n3\r\n45\r\n", '"12"\n"3"\n"45"', "12,\n3,\n45,\n,"],
)
def test_a_table_may_have_one_column(text):
    assert read(text, cell_values="weights").board.weights.tolist() == [[12], [3], [45]]


@pytest.mark.parametrize("text", ["12\n34\n", "2\n12\n34"])
def test_rows_of_digits_of_one_length_are_no_column(text):
    assert inline(text, "weights").weights.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("rows", [["S11", "121"], ["1E1", "111"], [".#.", "131"]])
def test_a_drawing_with_marks_among_its_digits_is_no_column(rows):
    assert inline("\n".join(rows), "weights").cols == 3


def test_a_row_of_spaces_is_never_lost_in_evening_out_the_others():
    assert "ragged" in refusal(inline, "   \nS# \n  G\n ").detail


def test_a_space_that_the_legend_names_is_a_cell_beside_dots():
    assert drawn(inline(".. \n . ", legend={" ": "solid"})) == ["..@", "@.@"]


@pytest.mark.parametrize(
    ("text", "max_breaks"),
    [
        ("2 3\n010\n001\n", None),
        ("2 3 0\n010\n001", 0),
        (" 2  3 7 \r\n\r\n010 \r\n001\r\n \r\n", 7),
        ("2 3 1\n0 1 0\n0 0 1", 1),
        ("2 3\n.#.\n..#\n\x1a", None),
    ],
)
def test_a_judges_input_gives_its_board_and_its_k(text, max_breaks):
    board, format, _ = read(text)
    assert (drawn(board), format, board.max_breaks) == (BOARD, "judge", max_breaks)


@pytest.mark.parametrize("text", ["1 1\n0 0", "1 1 0\n0 0 0", "0 1\n0 0"])
def test_a_narrow_table_is_not_taken_for_a_judges_input(text):
    board, format, *_ = read(text)
    assert (format, board.rows) == ("table", 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("3 3\n000\n000", "number 2"),
        ("2 3 1\n000\n000\n000\n000", "number 4"),
        ("3 2\n000\n000", "swapped"),
        ("2 4\n000\n000", "2 x 3"),
        ("2 2\n0 0\n0 5", "'5'"),
        ("1 2 3\n4 5 6", "cell_values"),
    ],
)
def test_a_judges_input_that_breaks_its_promise_is_refused(text, words):
    assert words in refusal(read, text).detail


def test_the_first_number_of_a_column_is_not_dropped_for_a_word_beside_it():
    assert "as a title, or as a row" in refusal(read, "about 12\n3\n45", cell_values="weights").detail


def test_a_count_of_the_rows_above_rows_of_digits_is_no_column():
    assert "judge" in refusal(read, "3\n12\n34\n56", cell_values="weights").detail


def test_a_judges_single_column_may_hold_numbers_of_several_digits():
    assert read("2 1\n10\n12", cell_values="weights").board.weights.tolist() == [[10], [12]]


def test_a_judges_size_is_held_to_the_limit():
    refusal(read, "5000 5000\n000", code="too-large")


def test_a_very_tall_table_counts_as_sixteen_cells_wide():
    text = "0,1\n" * 70_001
    assert inline(text, limits=Limits(max_cells=70_000 * 16)).rows == 70_001
    refusal(inline, text, limits=Limits(max_cells=69_999 * 16), code="too-large")


@pytest.mark.parametrize("piece", ["00\n", "0,0\n", "10,"])
def test_a_long_text_is_refused_before_it_is_split(piece):
    text = piece * 600_000
    tracemalloc.start()
    try:
        refusal(inline, text, limits=Limits(max_cells=100), code="too-large")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 5 * len(text)  # a string for each piece would take over ten times the text


@pytest.mark.parametrize(
    "text", ["# # # #\nS   #  \n#     G", "# # # # \nS   #   \n#     G ", " # # # #\n S   #  \n #     G"]
)
def test_a_drawing_with_a_gap_between_its_cells_is_refused_until_an_option_says(text):
    wide, narrow = read(text, spaced=False), read(text, spaced=True)
    assert "spaced=true" in refusal(read, text).detail
    assert drawn(wide.board) == text.replace(" ", ".").split("\n")
    assert drawn(narrow.board) == ["####", "S.#.", "#..G"]


def test_spaced_lets_dots_digits_and_spaces_all_be_cells():
    assert "spaced=true" in refusal(read, "S .   1\n.   0 G").detail
    assert codes(read("0   0   1\n0   1   0")) == []
    assert "spaced=true" in refusal(read, "S .   1\n. 0 0 G").detail
    assert drawn(read("S .   1\n.   0 G", spaced=True).board) == ["S..#", "...G"]


def test_spaced_never_drops_a_symbol_that_stands_in_a_gap():
    assert refusal(read, "# # #\n# ###", spaced=True).errors[0].pointer == "/board/1/1"


def test_ragged_rows_that_look_spaced_say_so():
    assert "spaced=true" in refusal(read, "# # #\nS\n# # G").detail


@pytest.mark.parametrize(
    "rows", ["010\n001\n100", ".#.\n..#\n#..", "0 1 0\n0 0 1\n1 0 0", "  #  \n    #\n#    "]
)
def test_one_size_is_a_square(rows):
    reading = read(f"3\n{rows}")
    assert (reading.format, drawn(reading.board), codes(reading)) == ("judge", [".#.", "..#", "#.."], [])


@pytest.mark.parametrize(("text", "size"), [("1\n0", (2, 1)), ("10\n01\n00", (3, 2))])
def test_a_narrow_drawing_of_digits_is_not_taken_for_a_size(text, size):
    assert read(text).board.kinds.shape == size


def test_a_size_that_fits_is_not_taken_for_a_header():
    assert read("1 2\n0 1").format == "judge"


def test_the_width_may_come_first():
    assert "width_first=true" in refusal(read, "3 2\n010\n001").detail
    assert drawn(read("3 2\n010\n001", width_first=True).board) == BOARD


def test_a_first_row_that_is_also_the_width_and_height_waits_for_an_option():
    text = "2 3\n5 6\n7 8\n9 9"
    assert "width_first=true" in refusal(read, text, cell_values="weights").detail
    assert read(text, cell_values="weights", format="table").board.rows == 4
    assert read(text, cell_values="weights", width_first=True).board.rows == 3


@pytest.mark.parametrize(
    "text", ["2 3\n1 1\n2 3\n.#.\n...", "2 3\n0 1 0\n0 0 0\n1 1 2 3", "3\n000\n010\n000\n0 0\n2 2"]
)
def test_a_judges_lines_for_the_ends_are_named(text):
    assert "a start and a goal" in refusal(read, text).detail


def test_one_long_row_takes_little_memory_for_each_cell():
    cells = 400_000
    data = b"10," * (cells - 1) + b"20"
    tracemalloc.start()
    try:
        assert read(data, cell_values="weights").board.cols == cells
        assert tracemalloc.get_traced_memory()[1] < 30 * cells
    finally:
        tracemalloc.stop()
