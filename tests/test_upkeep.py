import io
import threading
import zipfile
from pathlib import Path

import httpx
import pytest

from ibid import KnowledgeBase
from ibid.errors import BadFileError, ForbiddenError, NotFoundError, UsageError
from tests import offices
from tests.endpoint import model_endpoint
from tests.support import hits, ibid, serving

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def other(open_base):
    return open_base("另一个 base")


def test_a_bundle_serves_the_same_hits_with_its_own_models_and_without_mineru_or_torch(sample_base, tmp_path):
    sample_base.export_release("r1", bundle := tmp_path / "r1.zip", models=True)
    env = {"IBID_BASE": str(tmp_path / "server"), "IBID_MODEL_FOLDER": str(tmp_path / "models"), "HF_HUB_OFFLINE": "1"}
    env["PYTHONPROFILEIMPORTTIME"] = "1"
    imported = ibid("release", "import", bundle, env=env)
    headers = {"Authorization": f"Bearer {ibid('token', 'create', 't', '--json', env=env)['token']}"}
    with serving(tmp_path / "server", tmp_path / "log", env) as url, httpx.Client(headers=headers, timeout=60) as http:
        hit = http.post(f"{url}/v1/search", json={"query": "capex"}).json()["hits"][0]
        for path in ("sections", "markdown", "tables/t1", "figures", "pages/3", "pages/3/image"):
            http.get(f"{url}/v1/documents/{hit['document']['id']}/{path}").raise_for_status()
        assert http.post(f"{url}/v1/documents", files={"file": ("a.txt", b"Lost.")}).status_code == 403
    imported += (tmp_path / "log").read_text()
    assert " uvicorn\n" in imported
    assert not [word for word in (" mineru\n", " docvortex\n", " torch\n", "Preparing") if word in imported]
    with KnowledgeBase(tmp_path / "server", models=sample_base.parts.models) as server:
        assert all(hits(server, question) == hits(sample_base, question) for question in ("capex", "营收", "5.2.1"))
        assert server.verify().ok and server.get_page_image("example-pumps-2024.pdf", 3).startswith(b"\x89PNG")
        with pytest.raises(ForbiddenError, match="fed by bundles"):
            server.correct("example-pumps-2024.pdf", "b2", "x", reason="a test")


def test_a_server_may_choose_its_own_reranker(tmp_path):
    with model_endpoint() as endpoint:
        (tmp_path / "ibid.toml").write_text(f'reranker = {{ model = "own", url = "{endpoint.url}/rerank" }}')
        with KnowledgeBase(tmp_path, create=True) as server:
            server.import_release(STORED / "bundle-format-1.zip")
            assert server.search("16 bar", explain=True).hits[0].explain.reranker_score == 1
        assert endpoint.seen[-1][0]["query"] == "16 bar"


@pytest.mark.parametrize("file", ["backup-format-1-schema-2.zip", "bundle-format-1.zip"])
def test_what_an_earlier_version_wrote_opens_whole(base, file):
    (base.restore if file.startswith("backup") else base.import_release)(STORED / file)
    assert all(base.verify(release.name).ok for release in base.releases())
    assert "16 bar" in base.restricted_to(["pumps"]).search("pressure limit").hits[0].text
    assert base.findings("pump.md")[0].corrections and base.verify_quote("pump.md", None, "1,200").status == "found"


def test_a_bundle_that_is_damaged_or_lacks_its_predecessor_changes_nothing(base, other, write, tmp_path):
    for name in "ab":
        base.add(write(f"{name}.txt", f"The limit of {name} is 10 bar."), collections=[name])
    base.export_release("r1", first := tmp_path / "1.zip")
    base.export_release("r2", second := tmp_path / "2.zip", since="r1")
    parts = {name: zipfile.ZipFile(first).read(name) for name in zipfile.ZipFile(first).namelist()}
    blob = next(name for name in parts if name.startswith("blobs/"))
    for content, said in [
        (second.read_bytes(), "without --since"),
        (first.read_bytes()[:-30], "incomplete"),
        (offices.zipped(parts | {blob: b"x"}), "is damaged"),
        (offices.zipped({name: part for name, part in parts.items() if name != blob}), "incomplete"),
        (offices.zipped(parts | {"blobs/../../x": b"x"}), "never writes"),
    ]:
        with pytest.raises(BadFileError, match=said):
            other.import_release(write("bad.zip", content))
    assert other.releases() == [] and not (other.folder / "blobs").exists()
    assert [other.import_release(bundle).changed for bundle in (first, second, second)] == [True, True, False]
    assert hits(other, "limit") == hits(base, "limit") and len(other.restricted_to(["b"]).search("limit").hits) == 1
    with pytest.raises(UsageError, match="documents of its own"):
        base.import_release(first)


def test_a_backup_restores_releases_corrections_tokens_jobs_and_settings(base, other, write, tmp_path):
    base.add([write("a.txt", "The limit is 10 bar."), write("held.txt", "犌犅犜犛犐犆")])
    base.correct("a.txt", "b1", "The limit is\t16 \\ bar.", reason="a test")
    token, job = base.create_token("t"), base.submit(write("b.txt", "Queued."))
    (base.folder / "ibid.toml").write_text('port = 9000\ndatabase_url = "postgresql://elsewhere/x"\n')
    base.backup(backup := tmp_path / "backup.zip")
    other.restore(backup)
    assert other.releases() == base.releases() and hits(other, "limit") == hits(base, "limit") and other.verify("r1").ok
    assert other.findings() == base.findings() and other.valid_token(token)
    assert (other.folder / "ibid.toml").read_text().strip() == "port = 9000"
    other.run_job(job.id)
    assert (other.job(job.id).state, other.job(job.id).release) == ("done", "r3")
    with pytest.raises(UsageError, match="in use"):
        other.restore(backup)
    with pytest.raises(BadFileError, match="not a bundle"):
        other.import_release(backup)


def test_pruning_keeps_the_active_the_newest_and_what_a_running_add_reuses(base, write):
    for bar in (10, 11, 12, 13):
        base.add(write("a.txt", f"The limit is {bar} bar."))
    base.activate("r2")
    assert base.prune(1, dry_run=True).dropped == ["r1", "r3"] and len(base.releases()) == 4
    pruning = threading.Thread(target=base.prune, args=[1])

    def prune_meanwhile(stage, done, _):
        if stage == "Reading files" and done:
            pruning.start()
            pruning.join(1)

    assert base.add(write("b.txt", "The limit is 10 bar."), progress=prune_meanwhile).embedded == 0
    pruning.join()
    assert [release.name for release in base.releases()] == ["r5"] and base.verify().ok
    assert len(list(base.folder.glob("blobs/*/*"))) == 5  # two sources, their parses and the vocabulary


def test_a_purged_document_is_in_no_file_and_its_releases_numbers_are_not_used_again(base, write, tmp_path):
    base.add(write("kept.txt", "The casing is blue."))
    for version in (1, 2):
        base.add(write("secret.txt", f"Swordfish {version}"))
    assert "Swordfish" in base.get_markdown("secret.txt", release="r2").text
    assert ibid("remove", "secret.txt", "--purge", "--base", base.folder, "--json")["dropped"] == ["r2", "r3"]
    with pytest.raises(NotFoundError):
        base.get_markdown("secret.txt", release="r2")
    base.backup(tmp_path / "backup.zip")
    archive = zipfile.ZipFile(io.BytesIO((tmp_path / "backup.zip").read_bytes()))
    stored = [*map(archive.read, archive.namelist()), *(path.read_bytes() for path in base.folder.glob("blobs/*/*"))]
    assert not any(b"Swordfish" in content for content in stored) and base.verify().ok
    base.add(write("mistake.txt", "Oops."))
    base.rollback()
    assert base.purge("mistake.txt").dropped == ["r5"] and base.add(write("c.txt", "New.")).release == "r6"


def test_the_doctor_names_what_is_broken(base, write):
    base.add(write("a.txt", "The casing is blue."))
    base.parts.home.blobs.location(base.list_documents().documents[0].sha256).unlink()
    failed = [check for check in ibid("doctor", "--base", base.folder, "--json", code=1) if not check["ok"]]
    assert [check["name"] for check in failed] == ["release"] and "Add the file again" in failed[0]["detail"]
