"""Take the picture of the playground that the README shows: python -m tools.screenshot"""

from tests.support.browser import DESKTOP, Playground, chromium
from tests.support.needs import ROOT
from tests.support.server import Server

TARGET = ROOT / "docs" / "playground.png"


def main() -> None:
    with Server() as server, chromium() as browser:
        page = browser.new_page(viewport=DESKTOP, color_scheme="light")
        page.goto(server.url)
        Playground(page).settled()
        page.screenshot(path=TARGET)
    print(f"Wrote {TARGET.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
