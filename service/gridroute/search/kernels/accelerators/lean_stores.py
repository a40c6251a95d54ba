"""The lean search's two stores, each of which knows which moves would improve on what it holds."""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import EAST, FREE, NORTH, OPEN, SOUTH, WEST, Array
from gridroute.search.kernels.compiler import dispatched, inline, trailing_zeros, unsigned, widen
from gridroute.search.kernels.moves import NO_CELL, Graph, legal_moves, offset_of, weight_of
from gridroute.search.kernels.stats import Stats, note_write
from gridroute.search.kernels.vectors import lesser_row, prefetch

PAGE_BITS = 6
# Of a page: its costs have not been set yet; they have; and so have those of all its cells' neighbours.
UNSET, SET, SURROUNDED = range(3)


class Prices(NamedTuple):
    graph: Graph
    # What a straight and a diagonal move pay for each unit of the weight that they leave, and that they enter
    leaving: tuple[float, float]
    entering: tuple[float, float]
    rounding: float  # a cost must be lower by more than this ratio to count as lower


@inline
def after_move(prices: Prices, cost: float, cell: int, target: int, heading: int) -> float:
    leaving = (prices.leaving[1] if heading & 1 else prices.leaving[0]) * weight_of(prices.graph, cell)
    entering = (prices.entering[1] if heading & 1 else prices.entering[0]) * weight_of(prices.graph, target)
    return cost + leaving + entering


class ByCell(NamedTuple):
    """For routes whose turns are free. Pages are set as the search nears them, so a short trip sets few."""

    costs: Array  # NaN where a cell is not open
    pages: Array
    sources: Array  # the seed of each route; empty unless wanted

    def has_room(self) -> bool:
        return True

    def approach(self, graph: Graph, stats: Stats, cell: int) -> None:
        page = cell >> PAGE_BITS
        if self.pages[unsigned(page)] != SURROUNDED:
            for rows in (-graph.width, 0, graph.width):
                first = page + (rows - 1 >> PAGE_BITS)
                for near in range(max(first, 0), min(first + 3, len(self.pages))):
                    _set_page(self, graph.kinds, near)
            self.pages[page] = SURROUNDED

    def fetch(self, graph: Graph, cell: int, state: int) -> None:
        for rows in (-graph.width, 0, graph.width):
            for cols in (-1, 1):
                prefetch(self.costs, cell + rows + cols)
                if len(graph.real_weights):
                    prefetch(graph.real_weights, cell + rows + cols)

    def cost_at(self, cell: int, heading: int) -> float:
        return float(self.costs[unsigned(cell)])

    def cheaper_moves(self, prices: Prices, cost: float, cell: int, arrival: int) -> int:
        graph = prices.graph
        moves, sides = _cheaper_of_four(self, prices, cost, cell, 0)
        if len(graph.clear_diagonals):
            moves |= _cheaper_of_four(self, prices, cost, cell, 1)[0] & graph.clear_diagonals[unsigned(sides)]
        return moves & legal_moves(graph, cell, False) if len(graph.exits) else moves

    def improve(self, cost: float, cell: int, heading: int, parent: int) -> int:
        self.costs[unsigned(cell)] = cost
        if len(self.sources):
            self.sources[unsigned(cell)] = cell if parent == NO_CELL else self.sources[unsigned(parent)]
        return cell


@inline
def _set_page(store: ByCell, kinds: Array, page: int) -> None:
    if store.pages[page] == UNSET:
        store.pages[page] = SET
        for cell in range(page << PAGE_BITS, min(page + 1 << PAGE_BITS, len(kinds))):
            store.costs[unsigned(cell)] = np.inf if kinds[unsigned(cell)] == OPEN else np.nan


@inline
def _cheaper_of_four(
    store: ByCell, prices: Prices, cost: float, cell: int, is_diagonal: int
) -> tuple[int, int]:
    """With the moves onto open cells. It has no branches, since those could not be predicted."""
    cheaper = onto_open = 0
    for straight in (NORTH, EAST, SOUTH, WEST):
        heading = straight + is_diagonal
        target = cell + offset_of(heading, prices.graph.width)
        known = store.costs[unsigned(target)]
        cheaper |= (after_move(prices, cost * prices.rounding, cell, target, heading) < known) << heading
        onto_open |= (not np.isnan(known)) << heading
    return cheaper, onto_open


class ByHeading(NamedTuple):
    """For routes that pay to turn. Each cell that is reached gets the next row of eight costs.

    Those are the least at which a route could stand there with each heading, if it turned on the spot.
    """

    costs: Array
    row_of: Array  # by cell. Row 0 stands for all that are not reached, and is infinite
    rows: Array  # one number: how many are in use
    turn_prices: Array  # by two headings, of which the first may be FREE
    useful_moves: Array  # by the heading so far and the set of legal moves

    def has_room(self) -> bool:
        return bool(8 * (self.rows[0] + 8) <= len(self.costs))

    def approach(self, graph: Graph, stats: Stats, cell: int) -> None:
        note_write(stats, cell)

    def fetch(self, graph: Graph, cell: int, state: int) -> None:
        prefetch(self.costs, state)
        for near in (cell - graph.width, cell, cell + graph.width):
            prefetch(self.row_of, near)

    def cost_at(self, cell: int, heading: int) -> float:
        first = 8 * widen(self.row_of[unsigned(cell)])
        if heading != FREE:
            return float(self.costs[unsigned(first + heading)])
        least = np.inf
        for state in range(first, first + 8):
            least = min(least, self.costs[unsigned(state)])
        return least

    def turn_price(self, arrival: int, heading: int) -> float:
        return float(self.turn_prices[unsigned(arrival), unsigned(heading)])

    def cheaper_moves(self, prices: Prices, cost: float, cell: int, arrival: int) -> int:
        graph, moves = prices.graph, 0
        untried = legal_moves(graph, cell, False)
        if cost:  # a start may have a heading, but it has no move before it that could be bettered
            untried = widen(self.useful_moves[unsigned(arrival), unsigned(untried)])
        while untried:
            heading = trailing_zeros(untried)
            untried &= untried - 1
            target, turned = cell + offset_of(heading, graph.width), cost + turn_price(self, arrival, heading)
            known = self.costs[unsigned(8 * widen(self.row_of[unsigned(target)]) + heading)]
            moves |= (after_move(prices, turned * prices.rounding, cell, target, heading) < known) << heading
        return moves

    def improve(self, cost: float, cell: int, heading: int, parent: int) -> int:
        old_row, rows = widen(self.row_of[unsigned(cell)]), self.rows[0]
        self.row_of[unsigned(cell)] = row = old_row + rows * (old_row == 0)
        self.rows[0] = rows + (old_row == 0)
        lesser_row(self.costs, row, old_row, cost, self.turn_prices, heading)
        return int(8 * row + (heading & 7))


Store = ByCell | ByHeading


@dispatched
def has_room(store: Store) -> bool:
    """For one more expansion."""
    return store.has_room()


@dispatched
def approach(store: Store, graph: Graph, stats: Stats, cell: int) -> None:
    """Call it before the cell or its neighbours are used."""
    store.approach(graph, stats, cell)


@dispatched
def fetch(store: Store, graph: Graph, cell: int, state: int) -> None:
    """Ask for the memory that expanding this state will need."""
    store.fetch(graph, cell, state)


@dispatched
def cost_at(store: Store, cell: int, heading: int) -> float:
    return store.cost_at(cell, heading)


@dispatched
def turn_price(store: Store, arrival: int, heading: int) -> float:
    return 0.0


@dispatched
def cheaper_moves(store: Store, prices: Prices, cost: float, cell: int, arrival: int) -> int:
    """The set of moves by which this route would be the cheapest so far."""
    return store.cheaper_moves(prices, cost, cell, arrival)


@dispatched
def improve(store: Store, cost: float, cell: int, heading: int, parent: int) -> int:
    """Note such a route, and give its state, which is a position in `costs`. A seed's parent is NO_CELL."""
    return store.improve(cost, cell, heading, parent)
