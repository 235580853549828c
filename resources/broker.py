"""The Redis queue through which the daemon hands runs to the workers."""

from typing import Any

import dagster as dg

from hypocast.errors import HypocastError
from hypocast.study.servers import place_of

_PATIENCE_S = 2


class BrokerUnavailable(HypocastError):
    """No run can reach a worker just now."""


class Broker:
    """Of an instance whose run launcher is Celery's."""

    def __init__(self, instance: dg.DagsterInstance) -> None:
        launcher: Any = instance.run_launcher
        self.celery = launcher.celery
        self.queue: str = launcher.default_queue
        self._url: str = launcher.broker

    def waiting(self) -> int:
        """Runs that no worker has taken yet."""
        from kombu.exceptions import KombuError
        from redis import RedisError

        try:
            with self.celery.connection_for_write() as connection:
                connection.ensure_connection(max_retries=1, interval_start=0.2)
                return int(connection.default_channel.queue_declare(self.queue).message_count)
        except (KombuError, RedisError, OSError, ValueError) as error:
            raise BrokerUnavailable(
                f"The broker at {place_of(self._url)} cannot be used: {str(error).rstrip('.')}. "
                "Nothing is lost. Check the address, and that Redis is running."
            ) from None

    def check(self) -> None:
        self.waiting()

    def workers(self) -> list[str]:
        """The names of those that answer."""
        self.check()
        replies = self.celery.control.ping(timeout=_PATIENCE_S)
        return sorted(name for reply in replies for name in reply)
