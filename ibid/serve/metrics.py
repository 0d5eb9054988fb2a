"""Prometheus metrics. No label holds a document's name or a query."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from ibid.base import KnowledgeBase


class Metrics(Collector):
    def __init__(self, base: KnowledgeBase) -> None:
        self._base, self.registry = base, CollectorRegistry()
        self.requests = Histogram("ibid_request_seconds", "Time to answer", ["route", "status"], registry=self.registry)
        ProcessCollector(registry=self.registry)
        self.registry.register(self)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        measures = self._base.measures()
        yield GaugeMetricFamily("ibid_release", "The number of the active release", measures["release"])
        yield GaugeMetricFamily("ibid_documents", "Documents in the active release", measures["documents"])
        jobs = GaugeMetricFamily("ibid_jobs", "Uploads by state", labels=["state"])
        for state in ("queued", "running", "done", "held", "failed", "cancelled"):
            jobs.add_metric([state], measures.get(f"jobs_{state}", 0))
        yield jobs
