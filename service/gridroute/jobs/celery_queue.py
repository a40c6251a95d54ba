"""Jobs on Celery. A message offers one time slice of one job, and a job with work left has one waiting.

The worker that takes it offers the next slice before it starts on its own. So idle workers all join in a
large job, busy ones go round the jobs evenly, and a new job never finds more than one message of each other.

Each message has a ticket, which Redis keeps until the message is taken. While there is one, no second message
is sent; and a message whose ticket has been replaced, such as one that is delivered twice, is dropped.
"""

import logging
import secrets
from typing import Any

from kombu.exceptions import OperationalError
from redis import RedisError

from gridroute.jobs.celery_app import NEW_JOB, QUEUE, STARTED_JOB, celery_app
from gridroute.model.errors import GridrouteError
from gridroute.runtime.settings import Settings
from gridroute.store.jobs import Job
from gridroute.store.redis_link import PREFIX, QUICK_SECONDS, RedisLink

TASK = "gridroute.run_slice"
QUEUE_ERRORS = (GridrouteError, OperationalError, RedisError, OSError)
TICKET_SECONDS = 24 * 3600  # so that the ticket of a lost message does not stay for ever

_IMPATIENT = {"max_retries": 0, "socket_timeout": QUICK_SECONDS}
_REDEEM = """
local ticket = redis.call('GET', KEYS[1])
if ticket and ticket ~= ARGV[1] then return 0 end
redis.call('DEL', KEYS[1])
return 1
"""
_log = logging.getLogger(__name__)


def _ticket_key(job_id: str) -> str:
    return f"{PREFIX}ticket:{job_id}"


class CeleryQueue:
    def __init__(self, url: str, link: RedisLink, settings: Settings) -> None:
        self.app, self.link = celery_app(url, settings), link

    def announce(self, job: Job) -> None:
        """Offer a time slice, if there is work. A failure only delays the job until a worker's sweep."""
        try:
            if job.free_chunks():
                self.send(job)
        except QUEUE_ERRORS as error:
            _log.warning("Job %s is stored but not yet queued: %s", job.job_id, error)

    def send(self, job: Job, *, replace: bool = False) -> None:
        """With `replace`, even if the job seems to have a message waiting."""
        ticket = secrets.token_hex(8)
        with self.link.client() as client:
            if not client.set(_ticket_key(job.job_id), ticket, nx=not replace, ex=TICKET_SECONDS):
                return
        with self._connection() as connection:
            self.app.send_task(
                TASK,
                (job.job_id, ticket),
                producer=self.app.amqp.Producer(connection, auto_declare=False),
                priority=NEW_JOB if job.started_at is None else STARTED_JOB,
                retry=False,
                ignore_result=True,
            )

    def redeem(self, job_id: str, ticket: str) -> bool:
        """Whether the message with this ticket still counts. If so, another may be sent."""
        with self.link.client() as client:
            return bool(client.eval(_REDEEM, 1, _ticket_key(job_id), ticket))

    def length(self) -> int:
        with self._connection() as connection:
            return int(connection.default_channel.queue_declare(QUEUE).message_count)

    def start(self, memory: object, backend: object) -> None:
        """Nothing to start: `gridroute worker` runs the chunks."""

    def stop(self) -> None:
        """Nothing was started."""

    def _connection(self) -> Any:
        return self.app.connection_for_write(transport_options=_IMPATIENT)
