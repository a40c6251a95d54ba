"""What a field of the whole board will take. A route's search cannot be sized beforehand."""

from gridroute.model.errors import GridrouteError
from gridroute.model.questions import FieldQuestion
from gridroute.runtime.progress import watched
from gridroute.search import rules
from gridroute.search.core import lean
from gridroute.search.core.storage import BYTES_PER_NODE
from gridroute.search.rules.steering import steering_for
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec

# For each cell: to read the costs out of the store, to add directions or nearest, and for a store of labels.
BYTES_TO_READ, BYTES_FOR_EXTRAS, BYTES_FOR_LABELS = 60, 24, 200
# The lean search's, with the array in which the caller gets them
LEAN_BYTES, LEAN_BYTES_FOR_NEAREST = 20, 16


def _bytes_per_cell(question: FieldQuestion, slots: int) -> int:
    store = BYTES_PER_NODE * slots
    needed = max(store + BYTES_TO_READ, 2 * store)  # a store that grows is copied
    if question.is_corridor and slots > 1:
        needed += 16 * slots  # each half has a cost for every slot
    if rules.remembered(question.in_use) or (question.nearest and slots > 1):
        needed = max(needed, BYTES_FOR_LABELS)
    return needed + BYTES_FOR_EXTRAS * (question.directions or question.nearest)


def size_up(question: FieldQuestion, spec: SearchSpec, run: Run) -> None:
    """Refuse at once a field that would not fit if it reached every open cell, and tell its progress."""
    halves = spec._replace(goals=(), in_every_mode=question.is_corridor)
    slots = 1 << steering_for(halves, run, is_dense=True).slot_bits
    cells = run.grid.open_cells
    needed = cells * _bytes_per_cell(question, slots)
    if lean.suits_field(halves, run):
        needed = run.cells * (
            LEAN_BYTES + LEAN_BYTES_FOR_NEAREST * question.nearest + 8 * question.is_corridor
        )
    try:
        with run.budget.holding(needed):
            pass
    except GridrouteError as error:
        raise GridrouteError(error.code, f"{error.detail} A field that max_cost cuts needs less.") from None
    if (progress := watched.get()) and slots == 1:  # otherwise a cell may be expanded any number of times
        progress.expected_states = cells * (2 if question.is_corridor else 1)
