"""Sending work to a Ray cluster. Ray gives the task of a worker or node that is lost to another."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import ray
from ray.exceptions import GetTimeoutError, RayError, RayTaskError

from ibid.errors import IbidError, ModelError, WorkerError
from ibid.ingest.pages import Source
from ibid.ingest.workers import Workers
from ibid.models.interfaces import Vectors
from ibid.models.profiles import Model
from ibid.settings import Settings
from ibid.spread import node

T = TypeVar("T")

RETRIES = 5  # of a task whose worker was lost
MAX_SLOTS = 512
# Without max_calls, Ray ends a worker after each task that had a GPU, and the models with it.
_TASKS: dict[object, Any] = {function: ray.remote(max_calls=0)(function) for function in (node.parse, node.embed)}


class RayCluster:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @property
    def slots(self) -> int:
        """Tasks under way: more than can run, so that no core waits and an autoscaler sees the demand."""
        return min(2 * int(ray.cluster_resources().get("CPU", 0)) + 2, MAX_SLOTS)

    def workers(self) -> Workers:
        return _RayWorkers(self)

    def embed(self, model: Model, texts: list[str]) -> Vectors:
        return self.call(node.embed, model, texts)

    def call(self, function: Callable[..., T], *arguments: Any, stopped: threading.Event | None = None) -> T:
        options = {"num_cpus": 1, "num_gpus": self.settings.ray_gpus, "max_retries": RETRIES}
        with _translated():
            task = _TASKS[function].options(**options).remote(node.software(), *arguments)
            while not (stopped and stopped.is_set()):
                try:
                    return ray.get(task, timeout=1)
                except GetTimeoutError:
                    continue
            ray.cancel(task)
        raise WorkerError("the parser was stopped.")


class _RayWorkers(Workers):
    """The steps that need all of a document's pages and pictures stay on this machine."""

    def __init__(self, cluster: RayCluster) -> None:
        settings = cluster.settings
        super().__init__(settings.cores, timeout=settings.worker_timeout, memory_mb=settings.worker_memory_mb)
        self._cluster, self.count = cluster, cluster.slots
        self._senders = ThreadPoolExecutor(self.count)
        self._parcels: WeakKeyDictionary[Source, Any] = WeakKeyDictionary()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._senders.shutdown(cancel_futures=True)

    def spread(self, function: Callable[..., T], source: Source, *arguments: Any, allowance: float = 1) -> Future[T]:
        if source not in self._parcels:  # once for all the tasks of a file
            with _translated():
                self._parcels[source] = ray.put(node.Parcel.of(source))
        limits, parcel = (self._timeout, self._memory_mb), self._parcels[source]

        def run() -> T:
            parsed = self._cluster.call(
                node.parse, limits, allowance, parcel, function, *arguments, stopped=self._closed
            )
            for content in parsed.blobs:
                source.blobs.put(content)
            source.cache.take(source.sha256, parsed.cached)
            return parsed.result

        return self._senders.submit(run)


@contextmanager
def connected(address: str, settings: Settings) -> Iterator[RayCluster]:
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError, ValueError, ImportError, RayError) as error:
        raise ModelError(
            f"There is no Ray cluster to be reached at {address}: {_last_line(error)} Check the address, and that "
            "this machine has joined it with `ray start --address`."
        ) from error
    try:
        yield RayCluster(settings)
    finally:
        ray.shutdown()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except RayError as error:
        if isinstance(error, RayTaskError) and isinstance(error.cause, IbidError):
            raise error.cause from None
        raise ModelError(
            f"The Ray cluster failed: {_last_line(error)} Check that its nodes run and have ibid installed; "
            "finished work is kept."
        ) from error


def _last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2][:300].rstrip(".") + "."
