"""A JobStore in Redis.

Each job is a hash. Each state has a sorted set of ids by the time of the last change, and for each owner one
by position in the list. One more hash maps idempotency keys to ids, and a counter holds the bytes. The
default owner is written nowhere, so jobs that were stored before there were owners are its own.

Changes are scripts, because of how a Redis that is out of memory behaves. It refuses any transaction, but a
script only if its first write could grow the data. So a script that starts with a deletion always runs, and
jobs can be cancelled and removed to make room.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

import orjson

from gridroute.runtime.settings import DEFAULT_OWNER
from gridroute.store.jobs import STATES, Decision, Job, Position
from gridroute.store.redis_link import PREFIX, RedisLink

_BYTES, _IDS_BY_KEY = f"{PREFIX}job-bytes", f"{PREFIX}job-keys"
_ALL_PLACED = f"{PREFIX}jobs-placed"
_RECORD, _KEY, _OWNER = "record", "idempotency-key", "owner"  # the other fields of a job's hash are its parts

# Writes nothing, and gives 0, if another client has changed the record since it was read.
_CHANGE = """
local job, bytes, old_by_change, old_by_position, by_change, by_position = unpack(KEYS)
local id, old_record, record, changed_at, growth, dropped = unpack(ARGV, 1, 6)
if redis.call('HGET', job, 'record') ~= old_record then return 0 end
for i = 7, #ARGV, 2 do redis.call('HSET', job, ARGV[i], ARGV[i + 1]) end
redis.call('ZREM', old_by_change, id)
redis.call('ZADD', by_change, changed_at, id)
local position = redis.call('ZSCORE', old_by_position, id)
if position then
  redis.call('ZREM', old_by_position, id)
  redis.call('ZADD', by_position, position, id)
end
for _, prefix in ipairs(cjson.decode(dropped)) do
  for _, name in ipairs(redis.call('HKEYS', job)) do
    if string.sub(name, 1, #prefix) == prefix then redis.call('HDEL', job, name) end
  end
end
redis.call('HSET', job, 'record', record)
redis.call('INCRBY', bytes, growth)
return 1
"""
_REMOVE = """
local job, bytes, ids_by_key = unpack(KEYS, 1, 3)
local key = redis.call('HGET', job, 'idempotency-key')
if redis.call('DEL', job) == 1 then redis.call('DECRBY', bytes, ARGV[2]) end
if key then redis.call('HDEL', ids_by_key, key) end
for i = 4, #KEYS do redis.call('ZREM', KEYS[i], ARGV[1]) end
"""
_PART_SIZES = """
local sizes = {}
for _, name in ipairs(redis.call('HKEYS', KEYS[1])) do
  sizes[#sizes + 1] = {name, redis.call('HSTRLEN', KEYS[1], name)}
end
return sizes
"""
# Format 1 had no sets by position. Its jobs are placed once, by their last change, which is never before
# their creation. Where the mark cannot be set, as on a read-only replica, they are only looked at again.
_PLACE_FORMAT_1 = """
if redis.call('EXISTS', KEYS[1]) == 1 then return end
for i = 2, #KEYS, 2 do
  local by_change, by_position = KEYS[i], KEYS[i + 1]
  for _, id in ipairs(redis.call('ZRANGE', by_change, 0, -1)) do
    if not redis.call('ZSCORE', by_position, id) and redis.call('HEXISTS', ARGV[1] .. id, 'owner') == 0 then
      redis.call('ZREM', by_position, id)
      redis.call('ZADD', by_position, redis.call('ZSCORE', by_change, id) * 1e6, id)
    end
  end
end
redis.pcall('SET', KEYS[1], '')
"""
_PAGE = """
local found = {}
for _, by_position in ipairs(KEYS) do
  local count = ARGV[2] + redis.call('ZCOUNT', by_position, ARGV[1], ARGV[1] + 1)
  local from = ARGV[1] + 1
  found[#found + 1] = redis.call('ZREVRANGEBYSCORE', by_position, from, 0, 'WITHSCORES', 'LIMIT', 0, count)
end
return found
"""


def _key(job_id: str) -> str:
    return f"{PREFIX}job:{job_id}"


def _by_change(state: str) -> str:
    return f"{PREFIX}jobs:{state}"


def _by_position(state: str, owner: str) -> str:
    return f"{PREFIX}jobs-by-position:{state}" + ("" if owner == DEFAULT_OWNER else f":{owner}")


def _sets(states: Sequence[str], owner: str) -> list[str]:
    return [name for state in states for name in (_by_change(state), _by_position(state, owner))]


def _owner_of(client: Any, job_id: str) -> str:
    owner: bytes | None = client.hget(_key(job_id), _OWNER)
    return DEFAULT_OWNER if owner is None else owner.decode(errors="replace")


def _run(client: Any, script: str, keys: Sequence[str], *arguments: object) -> Any:
    return client.eval(script, len(keys), *keys, *arguments)


def _now(client: Any) -> float:
    seconds, microseconds = client.time()
    return float(seconds + microseconds / 1e6)


class RedisJobStore:
    def __init__(self, link: RedisLink) -> None:
        self._link = link

    def now(self) -> float:
        with self._link.client() as client:
            return _now(client)

    def add(
        self, job: Job, parts: Mapping[str, bytes], owner: str, key: str | None, admit: Callable[[], None]
    ) -> str:
        def attempt(pipeline: Any) -> str:
            if key is not None and (earlier := self.id_for_key(key)):
                return earlier
            admit()
            job.created_at = job.changed_at = _now(pipeline)
            position = Position.at(job.created_at, job.job_id).microseconds
            pipeline.multi()
            pipeline.hset(_key(job.job_id), mapping={**parts, _RECORD: job.to_record()})
            pipeline.zadd(_by_change(job.state), {job.job_id: job.changed_at})
            pipeline.zadd(_by_position(job.state, owner), {job.job_id: position})
            pipeline.incrby(_BYTES, job.nbytes)
            if owner != DEFAULT_OWNER:
                pipeline.hset(_key(job.job_id), _OWNER, owner)
            if key is not None:
                pipeline.hset(_key(job.job_id), _KEY, key)
                pipeline.hset(_IDS_BY_KEY, key, job.job_id)
            return job.job_id

        # Every new job joins the watched set, so of two that race, one starts again and sees the other.
        with self._link.client(bulk=True) as client:
            return str(client.transaction(attempt, _by_change("queued"), value_from_callable=True))

    def owner_of(self, job_id: str) -> str | None:
        with self._link.client() as client:
            # In this order, so that a job that is removed in between is not taken for the default owner's.
            owner = _owner_of(client, job_id)
            return owner if client.exists(_key(job_id)) else None

    def id_for_key(self, key: str) -> str | None:
        job_id = self._link.field(_IDS_BY_KEY, key)
        if job_id is None:
            return None
        with self._link.client() as client:
            # A key outlives its job if the job's hash was evicted or deleted by hand.
            return job_id.decode() if client.exists(_key(job_id.decode())) else None

    def change(self, job_id: str, decide: Decision) -> Job | None:
        with self._link.client(bulk=True) as client:
            while (record := client.hget(_key(job_id), _RECORD)) is not None:
                job, now = Job.from_record(record), _now(client)
                state_before, size_before = job.state, job.nbytes
                if (writes := decide(job, now)) is None:
                    return job
                job.changed_at = now
                keys = [_key(job_id), _BYTES, *_sets([state_before, job.state], _owner_of(client, job_id))]
                arguments = job_id, record, job.to_record(), now, job.nbytes - size_before
                if _run(
                    client, _CHANGE, keys, *arguments, orjson.dumps(writes.drop), *chain(*writes.put.items())
                ):
                    return job
        return None

    def get(self, job_id: str) -> Job | None:
        record = self._link.field(_key(job_id), _RECORD)
        return None if record is None else Job.from_record(record)

    def part(self, job_id: str, name: str) -> bytes | None:
        return self._link.field(_key(job_id), name, bulk=True)

    def part_sizes(self, job_id: str) -> dict[str, int]:
        with self._link.client() as client:
            sizes = {name.decode(): size for name, size in _run(client, _PART_SIZES, [_key(job_id)])}
        return {name: size for name, size in sizes.items() if name not in (_RECORD, _KEY, _OWNER)}

    def ids(self, states: Sequence[str], changed_before: float = float("inf")) -> list[str]:
        times: dict[bytes, float] = {}
        with self._link.client() as client:
            for state in states:
                key = _by_change(state)
                times.update(client.zrangebyscore(key, "-inf", f"({changed_before}", withscores=True))
        return [job_id.decode() for job_id in sorted(times, key=times.__getitem__)]

    def page(self, owner: str, states: Sequence[str], after: Position, count: int) -> list[Position]:
        with self._link.client(bulk=True) as client:
            _run(client, _PLACE_FORMAT_1, [_ALL_PLACED, *_sets(STATES, DEFAULT_OWNER)], _key(""))
            sets = [_by_position(state, owner) for state in states]
            found = list(chain(*_run(client, _PAGE, sets, after.microseconds, count)))
        pairs = zip(found[1::2], found[::2], strict=True)
        positions = [Position(round(float(score)), job_id.decode()) for score, job_id in pairs]
        return sorted((each for each in positions if each < after), reverse=True)[:count]

    def count(self, state: str) -> int:
        with self._link.client() as client:
            return int(client.zcard(_by_change(state)))

    def used_bytes(self) -> int:
        with self._link.client() as client:
            return int(client.get(_BYTES) or 0)

    def remove(self, job_id: str, nbytes: int) -> None:
        with self._link.client(bulk=True) as client:
            sets = _sets(STATES, _owner_of(client, job_id))
            _run(client, _REMOVE, [_key(job_id), _BYTES, _IDS_BY_KEY, *sets], job_id, nbytes)
