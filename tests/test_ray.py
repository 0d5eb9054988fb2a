import secrets
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from PIL import Image

from ibid.errors import ModelError
from ibid.models.profiles import GRANITE_EMBEDDER
from tests.support import Pdf, free_port, hits, ibid, kill_tree, running, wait_until


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A head that does no work, and two nodes of one core. Ray would replace 127.0.0.1 by an outside address."""
    logs, port = tmp_path_factory.mktemp("ray"), free_port()
    with ExitStack() as stack:
        environment = stack.enter_context(pytest.MonkeyPatch.context())
        environment.setenv("RAY_AUTH_MODE", "token")
        environment.setenv("RAY_AUTH_TOKEN", secrets.token_hex(16))
        short = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))  # for its sockets

        def start(name, *options, env=None):
            command = [Path(sys.executable).with_name("ray"), "start", "--block", "--node-ip-address=127.0.0.2"]
            node = stack.enter_context(
                running([*command, "--object-store-memory=100000000", *options], logs / name, env)
            )
            wait_until(lambda: "runtime started" in (logs / name).read_text() or node.poll() is not None)
            assert node.poll() is None, (logs / name).read_text()
            return node

        # Without this file a head asks the clouds' metadata addresses where it is, even with statistics off.
        (logs / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        options = ["--num-cpus=0", "--include-dashboard=false", "--disable-usage-stats", f"--temp-dir={short}"]
        start("head", "--head", f"--port={port}", *options, env={"HOME": str(logs)})
        yield f"127.0.0.2:{port}", [start(name, f"--address=127.0.0.2:{port}", "--num-cpus=1") for name in "ab"]


def is_busy(node):
    try:
        return any("ray::parse" in process.name() for process in node.children(recursive=True))
    except psutil.NoSuchProcess:
        return False


def test_ray_builds_the_release_that_one_machine_builds_though_a_node_is_lost(cluster, base, sample_base, samples):
    address, nodes = cluster
    with base.on_ray(address) as spread, ThreadPoolExecutor() as threads:
        adding = threads.submit(spread.add, list(samples.values()))
        wait_until(lambda: is_busy(nodes[0]))
        kill_tree(nodes[0])
        assert adding.result().complete
    assert base.releases()[0].hash == sample_base.releases()[0].hash and base.verify().ok
    assert all(hits(base, question) == hits(sample_base, question) for question in ("capex", "营收", "5.2.1"))


def test_pictures_come_back_from_a_node_and_a_bad_file_fails_alone(cluster, base, write):
    picture = Image.effect_mandelbrot((300, 200), (-2, -1, 1, 1), 50)
    files = write("a.pdf", Pdf().prose(80, 12).picture(picture, 100, 300, 300, 200).bytes()), write("b.txt", " \n")
    report = ibid("add", *files, "--ray", cluster[0], "--base", base.folder, "--json", code=1)
    assert [file["status"] for file in report["files"]] == ["added", "failed"] and "empty" in report["files"][1][
        "reason"
    ]
    assert base.get_figure("a.pdf", base.list_figures("a.pdf").figures[0].id) and base.verify().ok


def test_a_node_with_other_software_is_refused(cluster, base, monkeypatch):
    monkeypatch.setattr("ibid.spread.node.software", lambda: "mineru 5")
    with base.on_ray(cluster[0]) as spread, pytest.raises(ModelError, match="this machine mineru 5"):
        spread.parts.helpers.embed(GRANITE_EMBEDDER, ["text"], threading.Event())


def test_a_wrong_address_is_refused_at_once(base):
    with pytest.raises(ModelError, match="no Ray cluster to be reached"), base.on_ray(f"127.0.0.1:{free_port()}"):
        pass
