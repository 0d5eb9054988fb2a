"""KnowledgeBase: what can be done with a base, and who may see what."""

from ibid.base.access import Access
from ibid.base.backups import Backups
from ibid.base.bundles import Bundles
from ibid.base.checking import Checking
from ibid.base.jobs import Jobs
from ibid.base.reviewing import Reviewing
from ibid.base.syncing import Syncing
from ibid.store import queue


class KnowledgeBase(Checking, Jobs, Syncing, Reviewing, Backups, Bundles, Access):
    """A base, opened. It can be shared between threads; close it, or use it in a `with` block."""

    def work(self) -> None:
        """Run the jobs of uploads, for ever."""
        queue.work(self._database, self.run_job)

    def measures(self) -> dict[str, int]:
        """The active release's number and size, and how many jobs are in each state."""
        active = self._active()
        jobs = {f"jobs_{state}": count for state, count in self._database.run("count_jobs")}
        return {"release": active.number if active else 0, "documents": len(active.entries) if active else 0} | jobs
