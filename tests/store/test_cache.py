from concurrent.futures import ThreadPoolExecutor

from gridroute.model.footprint import Square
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


def grow(board):
    """What a search for a wide agent leaves on a board."""
    before = board.nbytes
    with board.prepared(footprint=Square(2)):
        pass
    assert board.nbytes > before


def test_what_a_board_gains_in_use_is_counted_and_pushes_older_boards_out():
    grown = random_board(1)
    grow(grown)
    cache = BoardCache(grown.nbytes + BOARD_BYTES - 1)
    loads(cache, "a")
    grow(cache.get("b", lambda: random_board(1)))
    cache.trim()
    assert cache.nbytes == grown.nbytes
    assert (cache.has("a"), cache.has("b")) == (False, True)
    cache.clear()
    assert cache.nbytes == 0


def test_a_board_that_outgrows_the_cache_is_dropped_though_other_threads_trimmed_meanwhile():
    cache = BoardCache(BOARD_BYTES)
    board = cache.get("a", lambda: random_board(0))
    with ThreadPoolExecutor(1) as other:
        other.submit(lambda: (loads(cache, "a"), cache.trim())).result()
    grow(board)
    cache.trim()
    assert cache.nbytes == 0


def test_a_board_too_large_to_keep_is_shared_while_it_is_in_use():
    cache = BoardCache(1)
    board = cache.get("a", lambda: random_board(0))
    assert loads(cache, "a") == ""
    del board
    assert loads(cache, "a") == "a"


def test_a_kept_board_is_given_while_another_is_being_loaded():
    cache = BoardCache(3 * BOARD_BYTES)
    loads(cache, "a")
    with ThreadPoolExecutor(1) as pool:

        def load_slowly():
            assert pool.submit(loads, cache, "a").result(timeout=30) == ""
            return random_board(1)

        cache.get("b", load_slowly)
