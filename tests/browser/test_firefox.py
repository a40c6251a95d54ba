"""One short visit in another engine, over what browsers do differently."""

from tests.support.browser import link_to
from tests.support.firefox import firefox
from tests.support.server import wait_until

CONTROL = "\ue009"


def test_a_student_can_draw_undo_type_and_reload_in_firefox(server, tmp_path):
    with firefox(tmp_path / "profile") as send:

        def script(body):
            return send("ExecuteScript", script=f"return {body}", args=[])

        def find(selector):
            return next(iter(send("FindElement", using="css selector", value=selector).values()))

        def shows(selector, text):
            wait_until(lambda: script(f"document.querySelector('{selector}')?.textContent") == text)

        def press(selector):
            send("ElementClick", id=find(selector))

        # The middle of the canvas is the middle cell.
        send(
            "Navigate",
            url=f"{server.url}/{link_to({'board': ['.....'] * 3, 'start': [1, 0], 'goal': [1, 4]})}",
        )
        shows("#cost", "4")
        press("#board")
        shows("#cost", "6")
        send("ElementSendKeys", id=find("#board"), text=f"{CONTROL}z")
        shows("#cost", "4")
        address = script("location.hash")
        press("#redo")
        shows("#cost", "6")
        wait_until(lambda: script("history.state?.request.board[1]") == "..#..")
        assert script("location.hash") != address

        send("ElementSendKeys", id=find("[name='rules/turn_cost']"), text="--3")
        shows("#error-detail", "Must be a number, 0 or more.")
        send("Refresh")
        shows("#cost", "6")
        press("#heat")
        shows("#heat-most", "6")
        press("#paste-board")
        send("ElementSendKeys", id=find("#pasted"), text="S#G\n...")
        press("#upload-form .primary")
        shows("#cost", "4")
        press("#examples button:nth-of-type(7)")
        shows("#play-route:enabled", "Play fleet")
        press("#play-route")
        wait_until(lambda: "of 8 arrived" in script("document.getElementById('moment').textContent"))
        press("#examples button:nth-of-type(8)")
        wait_until(lambda: script("document.querySelectorAll('#cards canvas').length"))
