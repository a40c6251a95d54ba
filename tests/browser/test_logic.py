"""The scripts' plain functions, called in the page."""

import random

import pytest

CALL = """async ([path, name, cases]) => {
    const call = (await import(`./static/scripts/${path}.js`))[name];
    return cases.map((given) => { try { return call(...given); } catch { return "refused"; } });
}"""


@pytest.fixture
def page(playground):
    return playground(["."]).page


def test_a_number_is_read_whole_or_not_at_all(page):
    read = {"3": 3, " 2.5 ": 2.5, ".5": 0.5, "1e3": 1000, "1,5": 1.5, "-2": -2}
    refused = ["", "--3", "3-", "1e", "1e999", "0x10", "1,000", "1,", "1 0", "Infinity", "3 cells"]
    values = page.evaluate(CALL, ["problem/typing", "readNumber", [[text] for text in [*read, *refused]]])
    assert values == [*read.values(), *["refused"] * len(refused)]


def test_a_weights_label_is_exact_or_says_that_it_is_not(page):
    labels = page.evaluate(CALL, ["problem/describing", "weightLabel", [[1234], [0.25], [1234567], [1 / 3]]])
    assert labels == ["1234", "0.25", "≈1.2M", "≈0.33"]


def test_of_the_changes_made_while_a_question_is_out_only_the_last_is_asked(page):
    asked, shown = page.evaluate(
        """async () => {
            const { keepLatest } = await import("./static/scripts/service/latest.js");
            const [asked, shown] = [[], []];
            let question;
            await new Promise((done) => {
                const ask = async () => ((mine) => (asked.push(mine), () => shown.push(mine)))(question);
                const refresh = keepLatest({ ask, onBusy: (busy) => busy || done() });
                for (question of [2, 3, 4, 5, 6]) refresh();
            });
            return [asked, shown];
        }"""
    )
    assert asked == shown == [2, 6]


def test_a_late_reply_never_replaces_a_newer_one(page):
    shown = page.evaluate(
        """async () => {
            const { keepLatest } = await import("./static/scripts/service/latest.js");
            const [shown, replies] = [[], []];
            const ask = () => new Promise((reply) => replies.push(reply));
            await new Promise((done) => {
                const refresh = keepLatest({ ask, onSlow: () => replies.length === 1 && done(refresh()) });
                refresh();
            });
            for (const number of [1, 0]) {
                replies[number](() => shown.push(number));
                await new Promise(requestAnimationFrame);
            }
            return shown;
        }"""
    )
    assert shown == [1]


@pytest.mark.parametrize("kinds_of_weight", [3, 200])
def test_a_painted_board_is_the_same_sent_whole_or_as_edits(page, server, kinds_of_weight):
    """The service is the judge: equal boards have equal ids."""
    draw = random.Random(kinds_of_weight)

    def change():
        weight = {"weight": draw.randrange(kinds_of_weight) / 2}
        return draw.choice(
            ["open", "wall", "solid", weight, weight, {"exits": draw.sample("NESW", draw.randrange(3))}]
        )

    legend = {f"c{number}": change() for number in range(200)} | {"c0": {"terrain": "ice", "kind": "wall"}}
    legend |= {f"c{number}": {"terrain": "sand", "weight": 2} for number in range(1, 30)}
    base = {"board": [draw.choices(list(legend), k=20) for _ in range(15)], "legend": legend}
    edits = [{"cell": [draw.randrange(15), draw.randrange(20)], "to": change()} for _ in range(200)]
    whole, sent = page.evaluate(
        """async ([base, edits]) => {
            const json = await import("./static/scripts/problem/board-json.js");
            const { brushOf } = await import("./static/scripts/problem/cell.js");
            const board = json.boardFromJson(base);
            board.stored = { id: "base", originals: new Map() };
            for (const { cell, to } of edits) board.paint(board.index(cell), brushOf(to));
            return [json.boardToJson(board), json.storedBoardToJson(board).edits];
        }""",
        [base, edits],
    )

    def id_of(body):
        return server.http.post("/v1/boards", json=body).json()["board_id"]

    assert (
        id_of(whole)
        == id_of({"base": id_of(base), "edits": sent})
        == id_of({"base": id_of(base), "edits": edits})
    )
