"""The installed Chromium, and the playground as a user meets it there."""

import base64
import json
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.needs import program

# Chromium is to talk to the server under test, and to nothing else.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PATIENCE_MS = 8_000
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 740}
TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}

# Playwright's own waits look only every so often, and the page's security policy forbids wait_for_function.
_UNTIL = f"""async (isTrue) => {{
    const deadline = performance.now() + {PATIENCE_MS};
    while (!isTrue()) {{
        if (performance.now() > deadline) throw new Error(`Still waiting for ${{isTrue}}`);
        await new Promise(requestAnimationFrame);
    }}
}}"""
_SETTLED = f"""async () => {{
    const isBusy = (part) => !part.hidden && part.getAttribute("aria-busy") === "true";
    await ({_UNTIL})(() => ![...document.querySelectorAll("[aria-busy]")].some(isBusy));
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}}"""
_FOLLOW = f"""async (hash) => {{
    const {{ state }} = await import("./static/scripts/state.js");
    const {{ board, obstacle }} = state;
    history.replaceState(null, "", "#");
    location.hash = hash;
    await ({_UNTIL})(() => state.board !== board || state.obstacle !== obstacle);
    await ({_SETTLED})();
}}"""
_TIDY = """async () => {
    const pressed = "#upload-cancel, #show-more-tools[aria-expanded=true]";
    for (const button of document.querySelectorAll(pressed)) button.click();
    for (const details of document.querySelectorAll("details")) details.open = false;
    for (const [name, value] of [["weight", "3"], ["terrain", "sand"]]) {
        const field = document.querySelector(`#tools [name=${name}]`);
        if (field.value !== value) Object.assign(field, { value }).dispatchEvent(new Event("input"));
    }
    const { update } = await import("./static/scripts/state.js");
    update({ heatMap: { on: false, view: "start" } });
    document.activeElement.blur();
    scrollTo(0, 0);
}"""
_CELL_CENTRE = """async (cell) => {
    const { canvas, view } = await import("./static/scripts/canvas/stage.js");
    const [[x, y], box] = [view.centreOf(cell), canvas.getBoundingClientRect()];
    return [box.left + x, box.top + y];
}"""
_NEXT_FRAME = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_PIXEL = """([x, y]) => {
    const canvas = document.getElementById("board");
    const box = canvas.getBoundingClientRect();
    const [left, top] = [x - box.left, y - box.top].map((at) => at * devicePixelRatio);
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, -Math.round(left), -Math.round(top));
    const channels = [...copy.getImageData(0, 0, 1, 1).data].slice(0, 3);
    return "#" + channels.map((channel) => channel.toString(16).padStart(2, "0")).join("");
}"""


def link_to(request):
    """The end of a link, in the form that people can make for themselves."""
    return f"#request={base64.urlsafe_b64encode(json.dumps(request).encode()).decode()}"


@contextmanager
def chromium():
    path = program("chromium-headless-shell", "chromium", "chromium-browser")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


class Playground:
    def __init__(self, page):
        self.page = page
        self.cost, self.note = page.locator("#cost"), page.locator("#note")
        self.error, self.words = page.locator("#error"), page.locator("#search")
        self._screen, self._is_touching = None, False

    def settled(self):
        """Wait until the newest question is answered and drawn."""
        self.page.evaluate(_SETTLED)
        return self

    def until(self, condition, argument=None):
        """Wait until a JavaScript function is true of the argument."""
        self.page.evaluate(f"(argument) => ({_UNTIL})(() => ({condition})(argument))", argument)

    def follow(self, link):
        """Go to a link's # without loading the page again."""
        self.page.evaluate(_FOLLOW, link)
        return self

    def tidy(self):
        """Put back what outlasts a link, so that the page can be used again."""
        self.page.unroute_all()
        self.page.evaluate(_TIDY)

    def answer(self):
        """The cost, as it is written once the page has settled."""
        return self.settled().cost.text_content()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def pick_tool(self, name):
        if not (tool := self.page.get_by_role("radio", name=name, exact=True)).count():
            self.press("More tools")
        tool.check()
        self.settled()

    def unfold_examples(self):
        if self.page.locator("#more-examples").is_visible():
            self.press("More…")

    def play_to(self, tick):
        self.settled().field("Playback position").fill(str(tick))
        expect(self.page.locator("#moment")).to_contain_text(f"Tick {tick} ")

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def enter(self, label, value):
        """Type or choose a field's value, unfolding it first if need be."""
        field = self.field(label).and_(self.page.locator("input, select, textarea"))
        is_choice = field.evaluate(
            "(each) => (each.closest('details')?.setAttribute('open', ''), each.options)"
        )
        (field.fill if is_choice is None else field.select_option)(str(value))
        field.dispatch_event("blur")  # which saves waiting for the pause

    def type_slowly(self, label, *pieces):
        """Replace a field's text, and stop after each piece until the page has made of it what it will."""
        self.field(label).select_text()
        for piece in pieces:
            self.page.keyboard.type(piece)
            self.settled()

    def choose(self, name, content):
        """Pick one file in the open dialog."""
        self.field("Map files").set_input_files({"name": name, "mimeType": "", "buffer": content})
        expect(self.page.locator("#file-names")).to_contain_text(name)

    def is_marked(self, label):
        return self.field(label).get_attribute("aria-invalid") == "true"

    def message_beside(self, label):
        return self.page.locator(f"#{self.field(label).get_attribute('aria-describedby')}")

    def new_board(self, kind, rows, cols):
        self.enter("Rows", rows)
        self.enter("Columns", cols)
        self.press(kind)
        return self.settled()

    def request(self):
        """The body that the page would send now."""
        return self.page.evaluate(
            "async () => (await import('./static/scripts/service/boards.js')).currentRequest()"
        )

    def centre(self, cell):
        return self.page.evaluate(_CELL_CENTRE, list(cell))

    def click(self, cell):
        self.page.mouse.click(*self.centre(cell))

    def drag(self, cell, to, button="left"):
        mouse, (source, target) = self.page.mouse, map(self.centre, (cell, to))
        mouse.move(*source)
        mouse.down(button=button)
        mouse.move(*target)
        mouse.up(button=button)

    def touch(self, *moments):
        """Each moment is a list of [x, y], one for each finger. They stay down until `lift`."""
        self._screen = self._screen or self.page.context.new_cdp_session(self.page)
        for fingers in moments:
            kind = "touchMove" if self._is_touching else "touchStart"
            points = [{"x": x, "y": y} for x, y in fingers]
            self._screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            self._is_touching = True

    def lift(self):
        self._screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self._is_touching = False

    def colour_at(self, cell, down=0, across=0):
        """The canvas's colour at a cell's middle, or that share of a cell away from it."""
        self.page.evaluate(_NEXT_FRAME)
        return self.page.evaluate(_PIXEL, self.centre((cell[0] + down, cell[1] + across)))

    def theme_colour(self, name):
        read = "(name) => getComputedStyle(document.body).getPropertyValue(`--${name}`)"
        return self.page.evaluate(read, name)

    def copied(self, kind):
        """Press curl, Python or Link, and give what is then on the clipboard."""
        self.page.locator("#copied").evaluate("(words) => words.replaceChildren()")
        self.press(kind)
        expect(self.page.locator("#copied")).to_contain_text("Copied")
        return self.page.evaluate("() => navigator.clipboard.readText()")

    def drop(self, files):
        """`files` maps each name to its bytes."""
        make = """(files) => {
            const transfer = new DataTransfer();
            for (const [name, text] of files) {
                transfer.items.add(new File([Uint8Array.from(text, (byte) => byte.charCodeAt(0))], name));
            }
            return transfer;
        }"""
        transfer = self.page.evaluate_handle(
            make, [[name, data.decode("latin-1")] for name, data in files.items()]
        )
        self.page.dispatch_event("#board", "drop", {"dataTransfer": transfer})
