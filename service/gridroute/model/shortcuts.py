"""Ways from one cell to another that are not moves: links, such as lifts and stairs, and jumps."""

from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from gridroute.model.cells import JUMP, LINK, OPEN, Array, Point
from gridroute.model.grid import Grid

MAX_JUMPS, LONGEST_JUMP = 64, 1_000_000
JUMP_RECORD = np.dtype([("rows", np.int64), ("cols", np.int64), ("cost", np.float64)])


class Jump(NamedTuple):
    """A link that leaves every cell."""

    by: Point
    cost: float | None = None  # by default, step_cost


class Link(NamedTuple):
    source: Point
    target: Point
    cost: float | None = None  # by default, step_cost
    both_ways: bool = False


class LinkTable(NamedTuple):
    """The links that can be taken on one grid, one way each, sorted by source and then by target."""

    sources: Array
    targets: Array
    costs: Array

    def find(self, sources: Array, targets: Array) -> Array:
        """The position of the link between each pair of cells, or -1."""
        if len(self.costs) == 0:
            return np.full(len(sources), -1)
        known, wanted = self.sources << 32 | self.targets, sources << 32 | targets
        positions = np.minimum(known.searchsorted(wanted), len(known) - 1)
        return np.where(known[positions] == wanted, positions, -1)

    def reversed(self) -> "LinkTable":
        order = np.lexsort((self.sources, self.targets))
        return LinkTable(self.targets[order], self.sources[order], self.costs[order])


NO_LINKS = LinkTable(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


class Links(tuple[Link, ...]):
    """A request's links. They keep their arrays, which all the queries of a batch share."""

    @cached_property
    def ends(self) -> Array:
        """By link, source or target, and row or column. A number of any size is cut to one that fits."""
        ends = np.array([link[:2] for link in self], object).reshape(-1, 2, 2)
        return ends.clip(-1, 2**31).astype(np.int64)

    @cached_property
    def extent(self) -> tuple[int, int, int]:
        """The least coordinate of any end, and the greatest row and column."""
        rows, cols = self.ends.max(axis=(0, 1)).tolist()
        return int(self.ends.min()), rows, cols

    @cached_property
    def gaps(self) -> tuple[Array, Array]:
        """How many four-way moves lie between the ends of each, and how many eight-way ones."""
        apart = np.abs(self.ends[:, 0] - self.ends[:, 1])
        return apart.sum(axis=1), apart.max(axis=1)

    @cached_property
    def _hash(self) -> int:
        return tuple.__hash__(self)

    def __hash__(self) -> int:
        return self._hash

    def table(self, grid: Grid, step_cost: float) -> LinkTable:
        """Those whose ends are both open. Of two with the same ends, the cheaper."""
        if not self:
            return NO_LINKS
        whole = self.whole_table(grid, step_cost)
        is_usable = (grid.kinds[whole.sources] == OPEN) & (grid.kinds[whole.targets] == OPEN)
        return LinkTable(*(column[is_usable] for column in whole))

    def whole_table(self, grid: Grid, step_cost: float) -> LinkTable:
        """Whether their ends are open or not."""
        key, whole = vars(self).get("_last", (None, NO_LINKS))
        if self and key != (grid.width, step_cost):
            whole = self._sorted_table(grid, step_cost)
            vars(self)["_last"] = (grid.width, step_cost), whole
        return cast(LinkTable, whole)

    def _sorted_table(self, grid: Grid, step_cost: float) -> LinkTable:
        costs = np.array([step_cost if link.cost is None else link.cost for link in self], np.float64)
        both = np.array([link.both_ways for link in self])
        ends, costs = np.concatenate([self.ends, self.ends[both, ::-1]]), np.concatenate([costs, costs[both]])
        sources, targets, cheapest_first = grid.indexes(ends[:, 0]), grid.indexes(ends[:, 1]), costs.argsort()
        kept = cheapest_first[np.unique((sources << 32 | targets)[cheapest_first], return_index=True)[1]]
        return LinkTable(sources[kept], targets[kept], costs[kept])


class Shortcuts(NamedTuple):
    """The links and the jumps that can be taken on one grid."""

    links: LinkTable = NO_LINKS
    jumps: Array = np.empty(0, JUMP_RECORD)  # with no offset twice

    @classmethod
    def of(cls, links: Links, jumps: tuple[Jump, ...], grid: Grid, step_cost: float) -> "Shortcuts":
        # Of two with one offset, the cheaper comes last and stays.
        priced = sorted(((by, step_cost if cost is None else cost) for by, cost in jumps), reverse=True)
        records = np.array([(*by, cost) for by, cost in dict(priced).items()], JUMP_RECORD)
        return cls(links.table(grid, step_cost), records)

    def __bool__(self) -> bool:
        return len(self.links.costs) + len(self.jumps) > 0

    @property
    def costs(self) -> Array:
        return np.append(self.links.costs, self.jumps["cost"])

    def reversed(self) -> "Shortcuts":
        jumps = self.jumps.copy()
        jumps["rows"], jumps["cols"] = -jumps["rows"], -jumps["cols"]
        return Shortcuts(self.links.reversed(), jumps)

    def between(self, cells: Array, grid: Grid) -> tuple[Array, Array]:
        """From each cell to the next: LINK, JUMP, or 0 for neither; and the shortcut's cost."""
        sources, targets = cells[:-1], cells[1:]
        actions, costs = np.zeros(len(targets), np.uint8), np.zeros(len(targets))
        if len(self.jumps):
            rows, cols = np.diff(grid.points(cells), axis=0).T
            are_open = (grid.kinds[sources] == OPEN) & (grid.kinds[targets] == OPEN)
            for down, right, cost in self.jumps.tolist():
                is_taken = are_open & (rows == down) & (cols == right)
                actions[is_taken], costs[is_taken] = JUMP, cost
        taken = self.links.find(sources, targets)
        actions[taken >= 0], costs[taken >= 0] = LINK, self.links.costs[taken[taken >= 0]]
        return actions, costs


NO_SHORTCUTS = Shortcuts()
