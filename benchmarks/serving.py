"""A server under load: searches while many PDFs are uploaded, and many clients through release switches."""

import argparse
import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import quantiles

import httpx
import psutil

from ibid import KnowledgeBase

QUESTIONS = ["营业收入同比增长多少", "目标价和评级", "主要风险有哪些", "2025年净利润预测", "毛利率为什么变化"]


def search(http: httpx.Client, turn: int) -> httpx.Response:
    return http.post("/v1/search", json={"query": QUESTIONS[turn % len(QUESTIONS)]})


def uploads(http: httpx.Client, pdfs: list[Path], count: int, seconds: float, roots: list[psutil.Process]) -> None:
    def upload(number: int) -> int:
        # Other bytes, so that each is parsed.
        content = pdfs[number % len(pdfs)].read_bytes() + f"\n% {time.time_ns()} {number}\n".encode()
        return http.post("/v1/documents", files={"file": (f"{number}.pdf", content)}).status_code

    def states() -> Counter[str]:
        return Counter(job["state"] for job in http.get("/v1/jobs").json()[:count])

    idle = [search(http, turn).raise_for_status().elapsed.total_seconds() for turn in range(40)]
    busy, peak, deadline = [], 0, time.monotonic() + seconds
    with ThreadPoolExecutor(count) as senders:
        sent = [senders.submit(upload, number) for number in range(count)]
        while time.monotonic() < deadline and (
            not all(item.done() for item in sent) or {"queued", "running"} & set(states())
        ):
            busy.append(search(http, len(busy)).raise_for_status().elapsed.total_seconds())
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for root in roots for p in (root, *root.children(True))))
            time.sleep(1)
    p95 = {name: round(quantiles(times, n=20)[-1], 3) for name, times in (("idle", idle), ("busy", busy))}
    answers = Counter(item.result() for item in sent)
    print(
        json.dumps(
            {
                "answers": answers,
                "jobs": states(),
                "peak_mib": peak >> 20,
                "searches": len(busy),
                "p95": p95,
                "ratio": p95["busy"] / p95["idle"],
            }
        ),
        flush=True,
    )
    for job in http.get("/v1/jobs").json():
        http.delete(f"/v1/jobs/{job['id']}")


def switches(http: httpx.Client, base: KnowledgeBase) -> None:
    def hits(response: httpx.Response) -> list[str]:
        return [hit["url"] for hit in response.json()["hits"]]

    first = str(base.list_documents().release)
    releases = [first, str(base.remove(base.search(QUESTIONS[0]).hits[0].document.id).release)]
    asked = {"query": QUESTIONS[0], "rerank": False}
    right = {name: hits(http.post("/v1/search", json=asked | {"release": name})) for name in releases}
    seen, done = [], threading.Event()

    def ask() -> None:
        while not done.is_set():
            response = http.post("/v1/search", json=asked)
            name = response.is_success and response.json()["release"]
            seen.append(
                f"error {response.status_code}" if not name else name if hits(response) == right[name] else "mixed"
            )

    with ThreadPoolExecutor(32) as clients:
        running = [clients.submit(ask) for _ in range(32)]
        for name in [*releases[::-1]] * 10:
            time.sleep(1)
            base.activate(name)
        done.set()
    for client in running:
        client.result()
    print(json.dumps({"answers through 20 switches": Counter(seen)}), flush=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("base", type=Path, help="a scratch base with Chinese reports; it is changed")
    options.add_argument("folder", type=Path, help="of PDFs to upload")
    options.add_argument("--uploads", type=int, default=80)
    options.add_argument("--seconds", type=float, default=3600, help="after which the jobs that remain are cancelled")
    given = options.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with KnowledgeBase(given.base) as base:
        headers = {"Authorization": f"Bearer {base.create_token(f'benchmark-{time.time_ns()}', scope='write')}"}
        command = [sys.executable, "-m", "ibid", "serve", "--base", given.base, "--port", str(port)]
        server = psutil.Popen(
            command, stderr=subprocess.DEVNULL, env=os.environ | {"IBID_REQUESTS_PER_MINUTE": "100000"}
        )
        postgres = psutil.Process(int((given.base / "postgres/data/postmaster.pid").read_text().split()[0]))
        try:
            transport = httpx.HTTPTransport(retries=10)
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=120, transport=transport
            ) as http:
                switches(http, base)
                uploads(http, sorted(given.folder.glob("*.pdf")), given.uploads, given.seconds, [server, postgres])
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
