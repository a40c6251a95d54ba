from gridroute.store.cache import BoardCache
from tests.support.work import random_board

BOARD_BYTES = random_board(0).nbytes


def loads(cache, names):
    """The names that had to be loaded."""
    loaded = []
    for name in names:
        cache.get(name, lambda name=name: loaded.append(name) or random_board(0))
    return "".join(loaded)


def test_the_least_recently_used_board_makes_room():
    assert loads(BoardCache(2 * BOARD_BYTES), "abacab") == "abcb"
    assert loads(BoardCache(3 * BOARD_BYTES), "abacab") == "abc"


def test_a_board_larger_than_the_cache_is_not_kept_and_displaces_nothing():
    cache = BoardCache(2 * BOARD_BYTES)
    loads(cache, "a")
    assert cache.get("large", lambda: random_board(0, side=100)).rows == 100
    assert (loads(cache, "a"), cache.nbytes) == ("", BOARD_BYTES)


def test_what_a_board_gains_in_use_counts_against_the_bound():
    cache = BoardCache(2 * BOARD_BYTES)
    loads(cache, "a")
    with cache.get("b", lambda: random_board(1)).prepared(agent_size=2):
        pass
    assert loads(cache, "ba") == "a"
    assert cache.nbytes <= 2 * BOARD_BYTES
