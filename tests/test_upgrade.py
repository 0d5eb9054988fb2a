"""What was stored before migration 5, when equal files were one document and collections piled up on it."""

from pathlib import Path

import pytest

from ibid.errors import UsageError
from ibid.settings import Rule, load_settings
from tests.support import SPOILT, collections_of, readable, with_settings

STORED = Path(__file__).with_name("stored")
WRITTEN_FROM = "/srv/kb-test"
FILES = {
    "hr/x.txt": "A blank form.",
    "pub/form.txt": "A blank form.",
    "hr/held.txt": SPOILT,
    "ops/a.txt": "Twice.",
    "ops/copy.txt": "Twice.",
    "ruled/chosen.txt": "Chosen.",  # set to secret, under a rule for public
    "ruled/plain.txt": "Plain.",
    "misc/removed.txt": "Removed.",
    "misc/pump.txt": "Bad.",  # rolled back
    "ops/staged.txt": "Staged.",
}
# For each collection, the releases in which it read each document when the backup was made.
READ_BEFORE = {
    "default": {"removed.txt": range(6, 7), "pump.txt": range(8, 12)},
    "hr": {"x.txt": range(1, 12)},
    "ops": {"a.txt": range(3, 12), "sent.txt": range(10, 12)},
    "public": {"x.txt": range(1, 12), "plain.txt": range(4, 12)},
    "secret": {"chosen.txt": range(4, 12)},
}


@pytest.fixture
def old(quick):
    quick.restore(STORED / "backup-format-1-schema-4.zip")
    quick.settings = load_settings(quick.folder)
    return quick


@pytest.fixture
def folder(old, write, tmp_path):
    """The base's files, as if they had always been here."""
    for name, content in FILES.items():
        write(name, content)
    with old.parts.database.connection() as connection:
        for table in ("places", "waiting"):
            connection.execute(f"UPDATE {table} SET path = replace(path, %s, %s)", [WRITTEN_FROM, f"{tmp_path}/files"])
    old.sync(tmp_path / "files")
    return tmp_path / "files"


def test_a_backup_opens_whole_and_everybody_reads_what_they_did(old):
    assert [release.name for release in old.releases() if old.verify(release.name).ok] == [
        f"r{n}" for n in range(1, 12)
    ]
    for collection, documents in READ_BEFORE.items():
        for number in range(1, 12):
            expected = {name for name, numbers in documents.items() if number in numbers}
            assert readable(old, collection, f"r{number}").keys() == expected
    status = old.status()
    assert status.release == "r10"
    assert (status.held, status.staged) == ([f"{WRITTEN_FROM}/hr/held.txt"], [f"{WRITTEN_FROM}/ops/staged.txt"])
    assert [(item.name, item.collections) for item in status.unplaced] == [("x.txt", ["hr", "public"])]
    assert old.restricted_to(["public"]).findings() == []


def test_its_waiting_work_goes_on(old):
    queued, done = old.restricted_to(["ops"]).jobs()
    old.run_job(queued.id)
    assert (old.job(queued.id).outcome, old.job(queued.id).document) == ("replaced", done.document)
    old.build()
    assert readable(old, "ops") == {"a.txt": "Twice.", "sent.txt": "Queued.", "staged.txt": "Staged."}
    assert old.list_documents(where={"desk": "pumps"}).documents[0].name == "staged.txt"


def test_a_reparse_keeps_its_documents_readers_and_corrections(old):
    before = {collection: readable(old, collection) for collection in READ_BEFORE}
    assert old.reparse().complete
    assert old.status().stale == []
    assert {collection: readable(old, collection) for collection in READ_BEFORE} == before


def test_a_purge_erases_the_facts_that_were_logged_then(old):
    old.purge("chosen.txt")
    assert "Swordfish" not in str(old.audit_log())
    assert old.verify().ok


def test_its_decisions_outlive_the_next_sync(old, folder):
    assert collections_of(old)["chosen.txt"] == ["secret"]
    assert readable(old, "default") == {"pump.txt": "The limit is 10 bar."}
    with_settings(old, rules=[Rule(path="ruled", collection="board")])
    old.sync(folder)
    assert sorted(readable(old, "board")) == ["chosen.txt", "plain.txt"]


@pytest.mark.parametrize("placed_by", ["rule", "person"])
def test_new_bytes_at_one_of_several_paths_wait_until_they_are_placed(old, folder, placed_by):
    (before,) = old.restricted_to(["public"]).list_documents(where={"name": "x.txt"}).documents
    (folder / "hr/x.txt").write_text("Smith is let go.")
    old.sync(folder)
    assert str(folder / "hr/x.txt") in old.status().held
    assert readable(old, "public")["x.txt"] == "A blank form."
    if placed_by == "rule":
        with_settings(old, rules=[Rule(path="hr", collection="hr")])
        old.sync(folder)
    else:
        old.set_facts("hr/x.txt", {"collection": "hr"})
    assert "Smith is let go." in [hit.text for hit in old.restricted_to(["hr"]).search("Smith").hits]
    assert readable(old, "public") == {"x.txt": "A blank form.", "plain.txt": "Plain."}
    old.set_facts("pub/form.txt", {"collection": "public"})
    assert old.list_documents(where={"name": "form.txt"}).documents[0].id == before.id
    assert old.status().unplaced == []


def test_an_unplaced_document_shows_no_new_name_or_fact_of_one_path(old, folder):
    (folder / "hr/x.txt").rename(folder / "hr/dismissal.txt")
    old.sync(folder)
    assert sorted(readable(old, "public")) == ["plain.txt", "x.txt"]
    with pytest.raises(UsageError, match="collection too"):
        old.set_facts("hr/dismissal.txt", {"employee": "Smith"})
    assert old.restricted_to(["hr", "public"]).set_facts("x.txt", {"collection": "hr"}).access


def test_paths_that_share_one_collection_part_when_their_bytes_do(old, folder):
    (folder / "ops/copy.txt").write_text("Once.")
    old.sync(folder)
    assert [readable(old, "ops")[name] for name in ("a.txt", "copy.txt")] == ["Twice.", "Once."]
    (folder / "ops/a.txt").unlink()
    old.sync(folder)
    assert "a.txt" not in readable(old)


def test_held_versions_follow_a_persons_move_and_earlier_purges_lose_their_facts(quick):
    quick.restore(STORED / "backup-format-1-schema-4-held.zip")
    for held in (item for item in quick.findings() if item.held):
        quick.accept(held.document, [finding.id for finding in held.findings], reason="a test")
    assert [document.version for document in quick.list_documents().documents] == [2, 2, 2]
    assert collections_of(quick) == {"pay.txt": ["private"], "moved.txt": ["secret"], "also.txt": ["desk", "research"]}
    assert "Swordfish" not in str(quick.audit_log())


def test_a_bundle_opens_whole_with_its_readers(base):
    base.import_release(STORED / "bundle-format-1-twins.zip")
    assert base.verify().ok
    for collection, documents in READ_BEFORE.items():
        assert readable(base, collection).keys() == {name for name, numbers in documents.items() if 10 in numbers}


def test_it_keeps_its_models_and_status_says_how_to_move_on(old):
    old.build()
    assert old.status().profile == "compact"
    assert "`ibid release build --profile granite`" in old.status().notes[-1]
