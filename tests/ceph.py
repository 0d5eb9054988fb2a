"""A real S3 server: Ceph's gateway over one monitor and one storage daemon in memory, on loopback."""

import shutil
import subprocess
import uuid
from contextlib import ExitStack, contextmanager

import pytest

from tests.support import answers, free_port, running, wait_until

CONFIG = """
[global]
fsid = {fsid}
mon host = v2:127.0.0.1:{monitor}
public addr = 127.0.0.1
cluster addr = 127.0.0.1
auth cluster required = none
auth service required = none
auth client required = none
ms mon client mode = crc
run dir = {folder}
crash dir = {folder}
admin socket =
log file = {folder}/ceph.log
mon cluster log file = {folder}/cluster.log
mon data = {folder}/mon
mon data avail crit = 0
osd data = {folder}/osd
osd objectstore = memstore
osd pool default size = 1
osd pool default pg num = 1
osd pool default pgp num = 1
osd crush chooseleaf type = 0
paxos propose interval = 0.02
paxos min wait = 0.01
rgw data = {folder}
rgw frontends = beast endpoint=127.0.0.1:{port}
rgw thread pool size = 8
rgw rados pool pg num min = 1
"""


@contextmanager
def s3_server(folder):
    """Gives the variables for a client of the bucket `reports`."""
    if not all(map(shutil.which, ("radosgw", "ceph-mon", "ceph-osd"))):
        pytest.skip("needs an S3 server: Debian's radosgw, ceph-mon and ceph-osd")
    port, monitor, fsid, config = free_port(), free_port(), str(uuid.uuid4()), folder / "ceph.conf"
    config.write_text(CONFIG.format(fsid=fsid, monitor=monitor, folder=folder, port=port))
    (folder / "osd").mkdir()

    def run(program, *arguments):
        subprocess.run([program, "-c", config, *arguments], check=True, capture_output=True, timeout=60)

    with ExitStack() as daemons:

        def start(program, *arguments):
            daemons.enter_context(running([program, "-c", config, "-f", *arguments], folder / f"{program}.out"))

        run("monmaptool", "--create", "--fsid", fsid, "--addv", "a", f"[v2:127.0.0.1:{monitor}]", folder / "map")
        run("ceph-mon", "--mkfs", "-i", "a", "--monmap", folder / "map")
        start("ceph-mon", "-i", "a", "--public-addr", f"v2:127.0.0.1:{monitor}")
        run("ceph", "osd", "create")
        run("ceph-osd", "--mkfs", "-i", "0")
        start("ceph-osd", "-i", "0")
        run("radosgw-admin", "user", "create", "--uid=t", "--display-name=t", "--access-key=test", "--secret=hunter2")
        start("radosgw")
        url = f"http://127.0.0.1:{port}"
        wait_until(lambda: answers(url))
        signed = [
            "--aws-sigv4",
            "aws:amz:us-east-1:s3",
            "-u",
            "test:hunter2",
            "-H",
            "x-amz-content-sha256: UNSIGNED-PAYLOAD",
        ]
        subprocess.run(["curl", "-fsS", "-X", "PUT", *signed, f"{url}/reports"], check=True)
        keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "hunter2", "AWS_REGION": "us-east-1"}
        yield keys | {"AWS_ENDPOINT_URL": url, "AWS_ALLOW_HTTP": "true"}
