"""What is done to a board of any format once it is read: giving it a placement, and coarsening it."""

from collections.abc import Sequence

from gridroute.formats.reading import Reading
from gridroute.model.coarsening import coarsened
from gridroute.model.errors import GridrouteError
from gridroute.model.placement import Placement


def with_placement(reading: Reading, resolution: float | None, origin: Sequence[float] | None) -> Reading:
    """Each of the two that is given replaces the board's own."""
    own = reading.board.placement
    if resolution is None and origin is None:
        return reading
    if resolution is None and (own is None or reading.board.distortion):
        raise GridrouteError.at("/origin", "invalid-request", "`origin` needs a `resolution`.")
    own = own or Placement(1.0, (0.0, 0.0, 0.0))
    x, y, yaw = origin or own.origin
    placement = Placement(resolution or own.resolution, (x, y, yaw))
    placement.check()
    if reading.board.placement and not reading.board.distortion and placement[:2] == own[:2]:
        return reading
    # A raster that is moved or scaled no longer lies where its crs says.
    return reading._replace(board=reading.board.placed(placement))


def with_larger_cells(reading: Reading, factor: int) -> Reading:
    """The last step in reading a file, so its placement is now final."""
    coarse = reading.board if factor == 1 else coarsened(reading.board, factor)
    if coarse.placement:
        coarse.placement.check()
    return reading._replace(board=coarse)
