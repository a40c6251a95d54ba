"""Sidecar files: matches those that a map names to those that came with it. None is ever opened by name."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from gridroute.formats.refusals import two_ways
from gridroute.formats.sniffing import Document
from gridroute.model.errors import Fault, GridrouteError, quoted


def path_of(name: str) -> PurePosixPath:
    """A name as it was written on any system."""
    return PurePosixPath(name.replace("\\", "/"))


def missing_file(detail: str, how_to_send: str = "") -> GridrouteError:
    """Its pointer is to the file after the last, by which a client can tell that it should send one more."""
    return GridrouteError("invalid-board", f"{detail} {how_to_send}".strip(), [Fault("/file/-", detail)])


def find_sidecar(
    wanted: str, offered: Sequence[Document], what: str, all_wanted: Sequence[str], map_name: str
) -> Document:
    """`what` is the word for such a file, and `all_wanted` holds every name of this kind in the map."""
    if len(offered) == len(set(all_wanted)) == 1 and _may_be_renamed(offered[0].name, map_name):
        return offered[0]
    best = max((_likeness(wanted, each.name) for each in offered), default=0)
    found = [each for each in offered if best and _likeness(wanted, each.name) == best]
    if not found:
        raise missing_file(
            f"The {what} {quoted(wanted, 200)} that the map names is missing.",
            "Send it with the map, under that file name, as a further part named file.",
        )
    remedy = "Give each file the name, with its folder, that the map uses."
    if len(found) > 1:
        raise two_ways(f"The {what} {quoted(wanted)}", quoted(found[0].name), quoted(found[1].name), remedy)
    for other in all_wanted:
        if path_of(other) != path_of(wanted) and _likeness(other, found[0].name) >= best:
            raise two_ways(f"The file {quoted(found[0].name)}", quoted(wanted), quoted(other), remedy)
    return found[0]


def _may_be_renamed(name: str, map_name: str) -> bool:
    """Some clients call every upload "blob", and people rename a pair alike. Else it is another file."""
    return not path_of(name).suffix or _likeness(map_name, name) > 0


def _likeness(wanted: str, offered: str) -> int:
    """0 for none. A tileset may be offered in the other notation, so the same stem counts for a little."""
    one, other = path_of(wanted.casefold()), path_of(offered.casefold())
    if one.name != other.name:
        return int(one.stem == other.stem)
    pairs = zip(reversed(one.parts), reversed(other.parts), strict=False)
    shared = next(
        (count for count, (a, b) in enumerate(pairs) if a != b), min(len(one.parts), len(other.parts))
    )
    return 1 + shared + (one == other)
