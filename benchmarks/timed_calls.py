"""Times calls of whichever gridroute is on the path. It is run as a script, and uses only the public API."""

import pickle
import sys
from time import perf_counter
from typing import Any

import gridroute


def timed(cells: Any, options: dict[str, Any], method: str | None, calls: list[Any]) -> tuple[float, float]:
    """Seconds, and the sum of the answers. The calls share a new Board, unless there is no `method`."""
    ask = getattr(gridroute.Board(cells, **options), method) if method else None
    answers, began = 0.0, perf_counter()
    for fields in calls:
        answer: Any = ask(**fields) if ask else gridroute.solve(cells, **options, **fields)
        answers += answer.reachable if method == "field" else answer.cost
    return perf_counter() - began, answers


if __name__ == "__main__":
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        pickle.dump(timed(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.buffer.flush()
