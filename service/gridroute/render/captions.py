"""The words on a picture. They come from numbers and fixed names, never from a caller's text."""

from gridroute.model.result import Result

_REASONS = {"goal-blocked": "No route: the goal is blocked", "no-route": "No route to the goal"}


def figure(value: float) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return f"{round(value, 3):,.15g}" if value >= 1 else f"{value:.3g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def title_of(result: Result) -> str:
    if result.cost is None:
        return _REASONS[result.reason or "no-route"]
    cost = f"Cost {figure(result.cost)}"
    return f"{cost} to the nearest cell" if result.status == "partial" else cost


def lines_of(result: Result) -> list[str]:
    """What the route is made of, if there is one, and what searched for it."""
    search = f"{result.algorithm} explored {counted(result.explored_states, 'state')}"
    if result.claimed_cost is not None:
        search += f"; it is not exact, and claims {figure(result.claimed_cost)}"
    if result.cost is None:
        return [search]
    counts = [counted(result.moves, "move"), counted(result.turns, "turn")]
    rarer = (
        (result.breaks, "broken wall"),
        (result.waits, "wait"),
        (result.links_used, "link"),
        (result.jumps_used, "jump"),
        (len(result.keys or ()), "key"),
    )
    return [", ".join(counts + [counted(count, noun) for count, noun in rarer if count]), search]
