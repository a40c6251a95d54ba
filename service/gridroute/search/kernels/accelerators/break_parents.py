"""Parent pointers for routes that break walls: two bits for each cell and count of breaks made."""

from gridroute.model.cells import WALL, Array
from gridroute.search.kernels.accelerators.four_way import Endpoints
from gridroute.search.kernels.compiler import brief_kernel, inline
from gridroute.search.kernels.moves import offset_of
from gridroute.search.kernels.stores import put

LAYERS_PER_PLANE = 4


@inline
def remember(planes: Array, layer: int, cell: int, side: int) -> None:
    """Note the side by which `cell` was entered with `layer` breaks made. `planes` need not start zeroed."""
    shift = 2 * (layer & 3)
    planes[layer >> 2, cell] = planes[layer >> 2, cell] & ~(3 << shift) | side << shift


@brief_kernel
def trace_back(endpoints: Endpoints, planes: Array, layer: int, cells: Array) -> int:
    cell, count = endpoints.goal, put(cells, 0, endpoints.goal)
    while cell != endpoints.start:
        side = planes[layer >> 2, cell] >> 2 * (layer & 3) & 3
        if endpoints.kinds[cell] == WALL and layer:
            layer -= 1
        cell -= offset_of(2 * side, endpoints.width)
        count = put(cells, count, cell)
    return count
