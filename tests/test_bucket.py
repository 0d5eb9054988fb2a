import random
import shutil
import subprocess

import httpx
import pytest
from obstore.store import S3Store

from ibid import KnowledgeBase
from ibid.errors import NotFoundError, StoreError, UsageError
from ibid.store import bucket
from ibid.store.programs import find_programs
from tests.ceph import s3_server
from tests.support import external_database, hits, ibid, serving, wait_until


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as variables:
        yield variables


@pytest.fixture
def in_bucket(keys, monkeypatch):
    for name, value in (keys | {"IBID_BLOB_URL": "s3://reports/kb"}).items():
        monkeypatch.setenv(name, value)


def test_a_backup_moves_a_base_to_a_bucket_and_a_server_where_replicas_follow_a_switch(
    sample_base, in_bucket, tmp_path, monkeypatch
):
    sample_base.backup(backup := tmp_path / "backup.zip")
    with external_database(tmp_path / "postgres") as url:
        monkeypatch.setenv("IBID_DATABASE_URL", url)
        with pytest.raises(NotFoundError, match="no base in IBID_DATABASE_URL"):
            KnowledgeBase(tmp_path / "early")
        monkeypatch.setenv("IBID_PUBLIC_URL", "http://kb.example.com")
        ibid("restore", backup, "--base", tmp_path / "admin")
        with (
            KnowledgeBase(tmp_path / "admin", models=sample_base.parts.models) as base,
            serving(tmp_path / "one", tmp_path / "one.log") as one,
            serving(tmp_path / "two", tmp_path / "two.log") as two,
        ):
            assert hits(base, "capex") == hits(sample_base, "capex") and base.verify().ok
            http = httpx.Client(
                headers={"Authorization": f"Bearer {base.create_token('t', scope='admin')}"}, timeout=60
            )

            def answers():
                asked = {"query": "swordfish", "rerank": False}
                found = [http.post(f"{replica}/v1/search", json=asked).json() for replica in (one, two)]
                return {(answer["release"], answer["hits"][0]["document"]["name"]) for answer in found}

            cookies = httpx.get(f"{one}/signin", params={"token": base.create_token("browser")}).cookies
            assert httpx.get(f"{two}/v1/documents", cookies=dict(cookies)).is_success
            ((_, before),) = answers()
            job = http.post(f"{one}/v1/documents", files={"file": ("a.txt", b"Swordfish.")}).json()["id"]
            wait_until(lambda: http.get(f"{two}/v1/jobs/{job}").json()["state"] == "done")
            assert answers() == {("r2", "a.txt")}
            http.post(f"{two}/v1/releases/rollback").raise_for_status()
            assert answers() == {("r1", before)}
            assert http.get(f"{two}/v1/documents/example-pumps-2024.pdf/pages/3/image").content.startswith(b"\x89PNG")
    assert not list(tmp_path.glob("*/blobs"))


def test_damage_in_a_bucket_is_found_and_mended_and_only_the_original_prunes(in_bucket, base, write, tmp_path):
    for bar in (10, 11):
        base.add(path := write("a.txt", f"The limit is {bar} bar."))
    store, source = S3Store.from_url(base.parts.home.blobs.url), base.list_documents().documents[0].sha256
    store.put(f"{source[:2]}/{source}", b"The limit is 12 bar.")
    assert base.verify().problems == ["a.txt: its source file is damaged. Add the file again."]
    assert base.add(path).complete and base.verify().ok

    shutil.copytree(base.folder, tmp_path / "copy", ignore=shutil.ignore_patterns(".s.PGSQL.5432"))
    with KnowledgeBase(tmp_path / "copy") as copy, pytest.raises(UsageError, match="a copy must not delete"):
        copy.prune(1)
    with KnowledgeBase(tmp_path / "neighbour", create=True) as neighbour:
        theirs = neighbour.parts.home.blobs.put(b"theirs")
        assert base.prune(1).freed and base.verify().ok and neighbour.parts.home.blobs.read(theirs) == b"theirs"
    assert len(base.parts.home.blobs.stored()) == 3  # the source, its parse and the vocabulary


def test_large_blobs_arrive_whole_and_their_local_copies_are_bounded(in_bucket, base, monkeypatch):
    monkeypatch.setattr(bucket, "COPIES_KEPT", 1)
    monkeypatch.setattr(bucket, "IN_USE", -1)
    for seed in range(3):
        content = random.Random(seed).randbytes(11 << 20)
        assert base.parts.home.blobs.path(base.parts.home.blobs.put(content)).read_bytes() == content
    assert len(list(base.parts.home.blobs.root.glob("*/*"))) == 1


@pytest.mark.parametrize(
    "wrong", [{"AWS_SECRET_ACCESS_KEY": "swordfish"}, {"IBID_BLOB_URL": "s3://absent"}, {"AWS_ALLOW_HTTP": "false"}]
)
def test_a_bucket_that_cannot_be_used_is_an_error_without_the_key(in_bucket, write, tmp_path, wrong):
    said = ibid("add", write("a.txt", "Text."), "--base", tmp_path / "b", env=wrong, code=1)
    assert "Check that the bucket exists" in said and "swordfish" not in said and "hunter2" not in said
    with KnowledgeBase(tmp_path / "b") as base:  # with the setting put right
        assert base.parts.home.blobs.read(base.parts.home.blobs.put(b"x")) == b"x"


@pytest.mark.parametrize("wrong", [{"AWS_ENDPOINT_URL": "127.0.0.1:1"}, {"AWS_ACCESS_KEY_ID": "test\r"}])
def test_a_mistyped_variable_is_named(in_bucket, write, tmp_path, wrong):
    assert min(wrong) in ibid("add", write("a.txt", "Text."), "--base", tmp_path / "b", env=wrong, code=1)


def test_a_joined_folder_keeps_the_glossary_and_a_database_elsewhere_may_not_prune(
    in_bucket, write, tmp_path, monkeypatch
):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/glossary.toml").write_text('terms = [{ asked = ["zork"], printed = ["casing"] }]')
    with external_database(tmp_path / "first") as url, external_database(tmp_path / "second") as elsewhere:
        monkeypatch.setenv("IBID_DATABASE_URL", url)
        ibid("add", write("a.txt", "The casing is blue."), "--base", tmp_path / "a")
        with KnowledgeBase(tmp_path / "b") as joined:
            assert not joined.status().notes and not joined.build().changed and joined.prune().dropped == []
        programs = find_programs(None).bin
        copied = subprocess.run([programs / "pg_dump", url], capture_output=True, check=True).stdout
        subprocess.run([programs / "psql", elsewhere], input=copied, capture_output=True, check=True)
        monkeypatch.setenv("IBID_DATABASE_URL", elsewhere)
        with KnowledgeBase(tmp_path / "c") as copy, pytest.raises(UsageError, match="a copy must not delete"):
            copy.prune()


def test_a_base_stays_with_the_store_that_has_its_blobs(base, monkeypatch):
    monkeypatch.setenv("IBID_BLOB_URL", "s3://reports")
    with pytest.raises(StoreError, match="keeps its blobs in its folder"):
        KnowledgeBase(base.folder)
