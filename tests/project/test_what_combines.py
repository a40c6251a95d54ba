"""The tables under "What combines" in docs/rules.md are made from the rules' declarations."""

from gridroute.model.declaring import Trait, declarations
from gridroute.model.questions import Problem
from gridroute.model.rules import Rules
from tests.support.needs import ROOT

DECLARED = {**declarations(Rules), **declarations(Problem)}
# What relies on each trait
QUESTIONS = {
    Trait.LEGS_INDEPENDENT: '`via_order: "best"`',
    Trait.SMOOTHABLE: "`smooth`",
    Trait.HISTORY_FREE: "A field's `directions`",
    Trait.REVERSIBLE: "A field toward a goal",
    Trait.JOINABLE: "A corridor",
}
# Without the first a search is only slower, and docs/fleets.md lists the few rules that fleets take.
NOT_LISTED = {Trait.FLOODABLE, Trait.FOR_FLEETS}


def table(heading, rows):
    lines = [f"| {what} | {', '.join(f'`{name}`' for name in names)} |" for what, names in rows if names]
    return "\n".join([f"| {heading} | is refused with |", "|---|---|", *lines])


def test_each_trait_is_accounted_for():
    assert set(Trait) == {*QUESTIONS, *NOT_LISTED}


def test_the_page_has_the_tables_that_the_declarations_give():
    excluded = ((f"`{name}`", each.excludes) for name, each in DECLARED.items())
    lacking = (
        (what, [name for name, each in DECLARED.items() if trait not in each.traits])
        for trait, what in QUESTIONS.items()
    )
    wanted = f"{table('rule', excluded)}\n\n{table('question', lacking)}"
    is_current = f"\n\n{wanted}\n\n" in (ROOT / "docs/rules.md").read_text()
    assert is_current, f'Put this under "What combines" in docs/rules.md:\n\n{wanted}'
