"""Every link in the docs leads to a file of the project, and to a heading in it if it names one."""

import re

import pytest

from tests.support.needs import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text())


def anchors(page):
    """As GitHub makes them. A heading that comes again is linked only the first time."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each link within the project, with its file and its anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path if path else page).resolve(), anchor


def broken_links(page):
    return [
        link
        for link, file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    assert broken_links(page) == []


def test_the_readme_lists_every_page_and_some_page_shows_every_picture():
    assert set(ROOT.glob("docs/*.md")) <= {file for _, file, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*")) <= {file for page in PAGES for _, file, _ in links(page)}


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `one`, heading\n```sh\n# comment\n```\n"
        "[a](#the-one-heading) [b](page.md#the-one-heading) [c](#comment) [`d`](page.md#two) ![e](gone.png)"
    )
    assert broken_links(page) == ["#comment", "page.md#two", "gone.png"]
