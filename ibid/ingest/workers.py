"""Worker processes that may crash, hang or swell without harming anything but their own task.

The standard pools fail every pending task when one process dies, and cannot end a single one.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self, TypeVar

import psutil

from ibid.collector import collect_less_often
from ibid.errors import IbidError, WorkerError
from ibid.settings import Settings

if TYPE_CHECKING:
    from ibid.ingest.pages import Source

T = TypeVar("T")

WATCH_INTERVAL = 0.2  # seconds
_ENVIRONMENT = {
    "MINERU_MODEL_SOURCE": "local",  # never download weights unasked
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
}


class _Worker:
    def __init__(self) -> None:
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop()
        # -P: a module in the current folder, which may hold anybody's files, must not be imported.
        self.process = psutil.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import work; work()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
        )
        self.deadline: float | None = None
        self.memory_limit = 0
        self.ended_because: str | None = None

    def end(self, reason: str) -> None:
        self.ended_because = reason
        with suppress(psutil.Error):
            for process in (*self.process.children(recursive=True), self.process):
                process.kill()

    def stop(self) -> str:
        """Release everything, and say why the process is gone."""
        reason = self.ended_because
        with suppress(psutil.TimeoutExpired):
            self.process.wait(0 if reason else 2)
        self.end("")
        code = self.process.wait()
        self.log.seek(max(self.log.seek(0, os.SEEK_END) - 300, 0))
        last_words = self.log.read().decode(errors="replace").strip().rpartition("\n")[2]
        for stream in (self.log, self.process.stdout, self.process.stdin):
            with suppress(OSError):
                stream.close()
        return reason or (
            f"crashed (exit status {code}{': ' + last_words if last_words else ''}). Export the file again, "
            "or try `--parser native`."
        )


class Workers:
    def __init__(self, count: int, *, timeout: float, memory_mb: int) -> None:
        self.count, self._timeout, self._memory_mb = count, timeout, memory_mb
        self._threads = ThreadPoolExecutor(count)
        self._workers: dict[int, _Worker] = {}
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.cores, timeout=settings.worker_timeout, memory_mb=settings.worker_memory_mb)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        for worker in list(self._workers.values()):
            worker.end("was stopped.")
        self._threads.shutdown()  # queued tasks fail at once; cancelled, they would never wake `as_completed`
        for worker in self._workers.values():
            worker.end("was stopped.")
            worker.stop()

    @property
    def stopped(self) -> bool:
        return self._closed.is_set()

    def submit(self, function: Callable[..., T], *arguments: Any, allowance: float = 1) -> Future[T]:
        """`allowance` multiplies the limits on time and memory, for work that is known to be heavy."""
        return self._threads.submit(self._call, function, arguments, allowance)

    def spread(self, function: Callable[..., T], source: "Source", *arguments: Any, allowance: float = 1) -> Future[T]:
        """The same for work that needs no blob but its source, and so can be done on any machine."""
        return self.submit(function, source, *arguments, allowance=allowance)

    def _call(self, function: Callable[..., T], arguments: tuple[Any, ...], allowance: float) -> T:
        if self.stopped:
            raise WorkerError("the parser was stopped.")
        thread = threading.get_ident()
        if thread in self._workers and self._workers[thread].process.poll() is not None:
            self._workers.pop(thread).stop()
        worker = self._workers[thread] = self._workers.get(thread) or _Worker()
        worker.memory_limit = int(self._memory_mb * allowance) << 20
        worker.deadline = time.monotonic() + self._timeout * allowance
        try:
            pickle.dump((function, arguments), worker.process.stdin)
            worker.process.stdin.flush()
            result, error = pickle.load(worker.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise WorkerError(f"the parser {self._workers.pop(thread).stop()}") from None
        finally:
            worker.deadline = None
        if error:
            raise error
        return result

    def _watch(self) -> None:
        while not self._closed.wait(WATCH_INTERVAL):
            for worker in list(self._workers.values()):
                deadline = worker.deadline
                with suppress(psutil.Error):
                    if deadline and time.monotonic() > deadline:
                        worker.end(
                            f"hung: no result in {self._timeout:g} s. Raise IBID_WORKER_TIMEOUT if the file "
                            "is just slow."
                        )
                    elif deadline and worker.process.memory_info().rss > worker.memory_limit:
                        worker.end(
                            f"ran out of memory ({worker.memory_limit >> 20} MB). Raise IBID_WORKER_MEMORY_MB "
                            "if there is more."
                        )


def work() -> None:
    """A worker's life: run tasks until the parent is gone."""
    collect_less_often()
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what libraries print must not reach the parent as a result
    threading.Thread(target=_follow, args=(psutil.Process().parent(),), daemon=True).start()
    while True:
        try:
            function, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            os._exit(0)
        answer: tuple[Any, Exception | None]
        try:
            answer = function(*arguments), None
        except (IbidError, OSError) as error:
            answer = None, error
        except Exception as error:
            answer = (
                None,
                WorkerError(
                    f"the parser failed ({type(error).__name__}: {str(error)[:300]}). Export the file again, "
                    "or try another `--parser`."
                ),
            )
        pickle.dump(answer, results)
        results.flush()


def _follow(parent: psutil.Process | None) -> None:
    with suppress(psutil.Error):
        while parent and parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)
