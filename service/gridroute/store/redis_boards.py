"""A BoardStore in Redis: a hash for each board, a sorted set of their names, and a count of the bytes."""

from gridroute.store.redis_link import PREFIX, RedisLink

_IDS, _BYTES = f"{PREFIX}boards", f"{PREFIX}board-bytes"

_ADD = """
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
local size = #ARGV[2] + #ARGV[3]
if (redis.call('GET', KEYS[3]) or 0) + size > tonumber(ARGV[4]) then return nil end
redis.call('HSET', KEYS[1], 'facts', ARGV[2], 'blob', ARGV[3])
redis.call('ZADD', KEYS[2], 0, ARGV[1])
redis.call('INCRBY', KEYS[3], size)
return 1
"""
_RESTORE = """
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], 'facts', ARGV[1], 'blob', ARGV[2]) end
"""
_HEAD = """
local blob = redis.call('HGET', KEYS[1], 'blob')
return blob and string.sub(blob, 1, ARGV[1])
"""
_PAGE = """
local page = {}
local names = redis.call('ZRANGEBYLEX', KEYS[1], '(' .. ARGV[1], '(' .. ARGV[2], 'LIMIT', 0, ARGV[3])
for _, name in ipairs(names) do
  page[#page + 1] = {name, redis.call('HGET', ARGV[4] .. name, 'facts') or ''}
end
return page
"""
# The deletion comes first: a Redis that is out of memory refuses a script whose first write may grow.
_REMOVE = """
local size = redis.call('HSTRLEN', KEYS[1], 'facts') + redis.call('HSTRLEN', KEYS[1], 'blob')
if redis.call('DEL', KEYS[1]) == 0 then return 0 end
redis.call('ZREM', KEYS[2], ARGV[1])
redis.call('DECRBY', KEYS[3], size)
return 1
"""


def _key(name: str) -> str:
    return f"{PREFIX}board:{name}"


class RedisBoardStore:
    def __init__(self, link: RedisLink) -> None:
        self._link = link

    def add(self, name: str, facts: bytes, blob: bytes, max_bytes: int) -> bool | None:
        with self._link.client(bulk=True) as client:
            added = client.eval(_ADD, 3, _key(name), _IDS, _BYTES, name, facts, blob, max_bytes)
        return None if added is None else bool(added)

    def restore(self, name: str, facts: bytes, blob: bytes) -> None:
        with self._link.client(bulk=True) as client:
            client.eval(_RESTORE, 1, _key(name), facts, blob)

    def has(self, name: str) -> bool:
        with self._link.client() as client:
            return bool(client.exists(_key(name)))

    def facts(self, name: str) -> bytes | None:
        return self._link.field(_key(name), "facts")

    def blob(self, name: str) -> bytes | None:
        return self._link.field(_key(name), "blob", bulk=True)

    def head(self, name: str, count: int) -> bytes | None:
        with self._link.client(bulk=True) as client:
            head: bytes | None = client.eval(_HEAD, 1, _key(name), count)
        return head

    def page(self, after: str, before: str, count: int) -> list[tuple[str, bytes]]:
        with self._link.client() as client:
            page = client.eval(_PAGE, 1, _IDS, after, before, count, _key(""))
        return [(name.decode(), facts) for name, facts in page]

    def remove(self, name: str) -> bool:
        with self._link.client() as client:
            return bool(client.eval(_REMOVE, 3, _key(name), _IDS, _BYTES, name))
