"""A JobStore in Redis: a hash for each job, a sorted set of ids for each state, and a count of the bytes.

A transaction watches what it read, and starts again if another client changed that first.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gridroute.store.jobs import Decision, Job, Writes
from gridroute.store.redis_link import PREFIX, RedisLink

_BYTES = f"{PREFIX}job-bytes"
_RECORD = "record"  # the hash's other fields are the parts

# A script, since a Redis that is out of memory refuses a transaction that holds DECRBY.
_REMOVE = """
if redis.call('DEL', KEYS[1]) == 1 then
  redis.call('ZREM', KEYS[2], ARGV[1])
  redis.call('DECRBY', KEYS[3], ARGV[2])
end
"""


def _key(job_id: str) -> str:
    return f"{PREFIX}job:{job_id}"


def _state_key(state: str) -> str:
    return f"{PREFIX}jobs:{state}"


def _now(client: Any) -> float:
    seconds, microseconds = client.time()
    return float(seconds + microseconds / 1e6)


def _write(pipeline: Any, job: Job, writes: Writes, growth: int) -> None:
    if writes.drop:
        pipeline.hdel(_key(job.job_id), *writes.drop)
    pipeline.hset(_key(job.job_id), mapping={**writes.put, _RECORD: job.to_record()})
    pipeline.zadd(_state_key(job.state), {job.job_id: job.changed_at})
    pipeline.incrby(_BYTES, growth)


class RedisJobStore:
    def __init__(self, link: RedisLink) -> None:
        self._link = link

    def now(self) -> float:
        with self._link.client() as client:
            return _now(client)

    def add(self, job: Job, parts: Mapping[str, bytes], admit: Callable[[], None]) -> None:
        def attempt(pipeline: Any) -> None:
            admit()
            job.changed_at = _now(pipeline)
            pipeline.multi()
            _write(pipeline, job, Writes(put=parts), job.nbytes)

        with self._link.client(bulk=True) as client:
            client.transaction(attempt, _state_key("queued"))

    def change(self, job_id: str, decide: Decision) -> Job | None:
        def attempt(pipeline: Any) -> Job | None:
            record = pipeline.hget(_key(job_id), _RECORD)
            if record is None:
                return None
            job, now = Job.from_record(record), _now(pipeline)
            state_before, size_before = job.state, job.nbytes
            if (writes := decide(job, now)) is not None:
                job.changed_at = now
                pipeline.multi()
                pipeline.zrem(_state_key(state_before), job_id)
                _write(pipeline, job, writes, job.nbytes - size_before)
            return job

        with self._link.client(bulk=True) as client:
            changed: Job | None = client.transaction(attempt, _key(job_id), value_from_callable=True)
        return changed

    def get(self, job_id: str) -> Job | None:
        record = self._link.field(_key(job_id), _RECORD)
        return None if record is None else Job.from_record(record)

    def part(self, job_id: str, name: str) -> bytes | None:
        return self._link.field(_key(job_id), name, bulk=True)

    def ids(self, states: Sequence[str], changed_before: float = float("inf")) -> list[str]:
        times: dict[bytes, float] = {}
        with self._link.client() as client:
            for state in states:
                key = _state_key(state)
                times.update(client.zrangebyscore(key, "-inf", f"({changed_before}", withscores=True))
        return [job_id.decode() for job_id in sorted(times, key=times.__getitem__)]

    def count(self, state: str) -> int:
        with self._link.client() as client:
            return int(client.zcard(_state_key(state)))

    def used_bytes(self) -> int:
        with self._link.client() as client:
            return int(client.get(_BYTES) or 0)

    def remove(self, job_id: str) -> None:
        """Only for a job that has ended, whose state and size no longer change."""
        if job := self.get(job_id):
            with self._link.client() as client:
                client.eval(_REMOVE, 3, _key(job_id), _state_key(job.state), _BYTES, job_id, job.nbytes)
