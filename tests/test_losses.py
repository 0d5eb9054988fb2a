"""What a person has decided stays decided, and no write lands on something else than it was meant for."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ibid.errors import ConflictError, RemovalError
from tests.support import SPOILT, collections_of, ibid, readable, uploaded, with_settings


def test_a_file_that_was_absent_comes_back_with_its_corrections_and_facts(quick, write):
    write("b.txt", "Other.")
    quick.sync(folder := write("a.txt", "The limit is 1O bar.").parent)
    quick.correct("a.txt", "b1", "The limit is 10 bar.", reason="a test")
    quick.set_facts("a.txt", {"desk": "pumps", "collection": "ops"})
    before = quick.list_documents().documents
    (folder / "a.txt").unlink()
    quick.sync(folder)
    quick.prune(1)
    write("a.txt", "The limit is 1O bar.")
    quick.sync(folder)
    assert quick.list_documents().documents == before
    assert readable(quick, "ops") == {"a.txt": "The limit is 10 bar."}


def test_an_uploaded_version_outlives_the_absence_of_its_file(quick, write):
    write("disk/b.txt", "Other.")
    quick.sync(folder := write("disk/a.txt", "One.").parent)
    uploaded(quick, write("a.txt", "Two."))
    (folder / "a.txt").unlink()
    quick.sync(folder)
    quick.prune(1)
    write("disk/a.txt", "One.")
    quick.sync(folder)
    assert readable(quick)["a.txt"] == "Two."


@pytest.mark.parametrize("gone", [["share/e.txt"], ["a.txt", "b.txt", "c.txt"]], ids=["subfolder", "most"])
def test_sync_asks_before_it_removes_a_whole_subfolder_or_most_of_a_folder(quick, write, tmp_path, gone):
    for name in ("a.txt", "b.txt", "c.txt", "d.txt", "share/e.txt"):
        write(name, f"The file {name}.")
    quick.sync(folder := tmp_path / "files")
    for name in gone:
        (folder / name).unlink()
    with pytest.raises(RemovalError, match="--allow-removals"):
        quick.sync(folder)
    assert "--allow-removals" in quick.sync(folder, dry_run=True).notes[0]
    assert len(readable(quick)) == 5
    ibid("sync", folder, "--allow-removals", "--base", quick.folder)
    assert len(readable(quick)) == 5 - len(gone)


@pytest.mark.parametrize("staged", ["The limit is 1O bar.", "The limit is 1O bar.\n\nIt is new."])
def test_a_correction_made_while_a_version_is_staged_is_in_the_build(quick, write, staged):
    (file,) = quick.add(write("a.txt", "The limit is 1O bar.")).files
    quick.add(write("a.txt", staged), facts={"desk": "pumps"}, publish=False)
    quick.correct(file.document, "b1", "The limit is 10 bar.", reason="a test")
    quick.build()
    assert readable(quick)["a.txt"] == staged.replace("1O", "10")
    assert quick.list_documents().documents[0].facts["desk"] == "pumps"


def test_rolling_back_an_acceptance_returns_the_file_to_the_queue(quick, write):
    quick.add([write("b.txt", "Other."), path := write("a.txt", SPOILT)])
    finding = quick.findings("a.txt")[0].findings[0]
    quick.accept("a.txt", [finding.id], reason="a test")
    quick.prune(2)
    quick.rollback()
    quick.sync(path.parent)
    assert quick.status().held == [str(path)]
    quick.activate("r2")
    assert quick.status().held == []


def test_removing_a_held_version_leaves_the_published_one(quick, write):
    quick.add(path := write("a.txt", "Good."))
    quick.add(write("a.txt", SPOILT))
    assert "stays" in quick.remove("a.txt").notes[0]
    quick.sync(path.parent)
    assert readable(quick) == {"a.txt": "Good."}
    assert quick.status().held == []
    quick.remove("a.txt")
    assert readable(quick) == {}


def test_a_write_from_a_stale_view_is_refused(quick, write):
    quick.add(write("a.csv", "Item,2024\nPumps,5\nSeals,6\n"))
    seen = quick.review_page("a.csv", None)
    quick.add(write("a.csv", "Item,2024\nValves,4\nPumps,5\nSeals,6\n"))
    for expected in (
        {"expected_version": seen.version},
        {"expected_parse": seen.parse},
        {"expected_text": "5"},
        {"expected_release": "r1"},
    ):
        with pytest.raises(ConflictError):
            quick.correct("a.csv", "t1", "7", row=2, column=2, reason="a test", **expected)
    for attempt in (
        lambda: quick.remove("a.csv", expected_version=1),
        lambda: quick.set_facts("a.csv", {"year": "2024"}, expected_version=1),
        lambda: quick.submit(write("b.csv", "a,b\n1,2"), document="a.csv", expected_version=1),
        lambda: quick.activate("r1", expected_release="r1"),
    ):
        with pytest.raises(ConflictError):
            attempt()
    quick.correct("a.csv", "t1", "7", row=3, column=2, reason="a test", expected_version=2, expected_text="5")
    assert quick.rollback(expected_release="r3") == "r2"
    with pytest.raises(ConflictError, match="r2"):
        quick.rollback(expected_release="r3")


def test_a_rollback_and_a_removal_outlive_sync_until_new_bytes_or_an_add(quick, write):
    removed, folder = write("removed.txt", "Unwanted."), write("a.txt", "Good.").parent
    quick.sync(folder)
    quick.remove("removed.txt")
    write("a.txt", "Bad."), write("wrong.txt", "Wrong.")
    quick.sync(folder)
    quick.rollback()
    quick.prune(1)
    assert [file.status for file in quick.sync(folder).files] == ["skipped"] * 3
    assert readable(quick) == {"a.txt": "Good."}
    write("a.txt", "Better.")
    quick.sync(folder)
    quick.add(removed)
    assert readable(quick) == {"a.txt": "Better.", "removed.txt": "Unwanted."}


@pytest.mark.parametrize("meanwhile", ["sync", "remove"])
def test_a_slow_sync_does_not_overwrite_what_came_after_it(quick, write, meanwhile):
    quick.sync(folder := write("a.txt", "One.").parent)
    write("a.txt", "Two.")

    def overtake(stage, done, _):
        if stage == "Indexing documents" and done:
            if meanwhile == "sync":
                write("a.txt", "Three.")
                quick.sync(folder)
            else:
                quick.remove("a.txt")

    assert quick.sync(folder, progress=overtake).files[0].status == "skipped"
    quick.sync(folder)
    assert readable(quick) == ({"a.txt": "Three."} if meanwhile == "sync" else {})


@pytest.mark.parametrize("across_disks", [False, True])
def test_a_renamed_folder_keeps_its_documents(quick, write, across_disks):
    for name in ("kept", "edited", "deleted", "removed"):
        old = write(f"old/{name}.txt", f"The {name} file.").parent
    quick.add(old, collections=["board"])
    quick.remove("removed.txt")
    ids = {document.id for document in quick.list_documents().documents}
    new = old.with_name("new")
    if across_disks:
        shutil.copytree(old, new)
        shutil.rmtree(old)
    else:
        old.rename(new)
    write("new/edited.txt", "Edited."), (new / "deleted.txt").unlink()
    quick.sync(new)
    write("new/kept.txt", "Later.")
    quick.sync(new)
    assert readable(quick, "board") == readable(quick) == {"kept.txt": "Later.", "edited.txt": "Edited."}
    assert {document.id for document in quick.list_documents().documents} < ids


def test_an_upload_says_what_it_did(quick, write):
    first = uploaded(quick, write("a.txt", "One."))
    same = uploaded(quick, write("a.txt", "One."))
    second = uploaded(quick, write("draft 7.txt", "Two."), document=first.document)
    assert [job.outcome for job in (first, same, second)] == ["added", "unchanged", "replaced"]
    assert (second.replaced.id, second.replaced.version, second.release) == (first.document, 1, "r2")
    assert readable(quick) == {"a.txt": "Two."}


def test_the_second_of_two_new_files_of_one_name_is_refused(quick, write):
    quick.submit(write("x/report.txt", "Of x."))
    with pytest.raises(ConflictError, match="still"):
        quick.submit(write("y/report.txt", "Of y."))


def test_a_job_is_never_done_without_its_document_and_release(quick, write):
    job, seen = quick.submit(write("a.txt", "One.")), set()
    with ThreadPoolExecutor() as threads:
        running = threads.submit(quick.run_job, job.id)
        while not running.done():
            seen.add(((now := quick.job(job.id)).state, bool(now.document), bool(now.release)))
    assert seen <= {("queued", False, False), ("running", False, False), ("done", True, True)}
    assert quick.job(job.id).state == "done"


def test_waiting_writers_leave_the_connections_to_readers(quick, write):
    quick.add(write("a.txt", "The casing is blue."))
    with ThreadPoolExecutor(30) as threads:
        with quick.parts.publisher.locked():
            writes = [threads.submit(quick.set_facts, "a.txt", {f"k{n}": "v"}) for n in range(29)]
            time.sleep(0.5)
            assert threads.submit(quick.search, "casing").result(20).hits
        assert len({write.result().release for write in writes}) == 29


def test_a_failed_file_is_listed_until_it_is_mended_or_gone(quick, write):
    paths = [write(f"{name}.txt", b"") for name in ("deleted", "mended", "removed")]
    quick.add(paths, collections=["hr"])
    assert [(file.path, "empty" in file.reason) for file in quick.status().failed] == [(str(p), True) for p in paths]
    assert "Failed: " in ibid("status", "--base", quick.folder)
    assert quick.restricted_to(["default"]).status().failed == []
    assert quick.restricted_to(["hr"]).status().failed[0].path == "deleted.txt"
    paths[0].unlink(), paths[1].write_text("Mended."), quick.remove("removed.txt")
    assert quick.sync(paths[0].parent).complete
    assert quick.status().failed == []
    assert collections_of(quick) == {"mended.txt": ["hr"]}


def test_a_failed_upload_is_dismissed_without_harm_to_its_document(quick, write):
    uploaded(quick, write("a.txt", "Good."))
    failed = uploaded(quick, write("a.txt", " \n"))
    assert len(quick.status().failed) == 1
    quick.cancel_job(failed.id)
    assert quick.status().failed == []
    assert readable(quick) == {"a.txt": "Good."}


def test_adding_an_unchanged_file_leaves_its_held_upload_waiting(quick, write):
    quick.add(path := write("disk/a.txt", "Good."))
    uploaded(quick, write("a.txt", SPOILT))
    quick.add(path.parent)
    assert quick.status().held == [str(path)]


def test_the_plan_names_a_staged_file_that_the_sync_will_publish(quick, write):
    quick.add(write("a.txt", "One."), collections=["legal"])
    quick.add(path := write("a.txt", "Two."), collections=["public"], publish=False)
    (step,) = quick.sync(path.parent, dry_run=True).plan
    assert (step.action, step.before, step.collections) == ("update", ["legal"], ["public"])


def test_a_correction_that_is_rolled_back_leaves_the_staged_version_too(quick, write):
    (file,) = quick.add(write("a.txt", "The limit is 10 bar.")).files
    quick.correct(file.document, "b1", "Wrong.", reason="a test")
    quick.add(write("a.txt", "The limit is 10 bar.\n\nMore."), publish=False)
    quick.rollback()
    quick.build()
    assert readable(quick) == {"a.txt": "The limit is 10 bar.\n\nMore."}


def test_no_purged_version_comes_back_by_a_sync(quick, write):
    quick.add([write("b.txt", "Other."), path := write("a.txt", "Secret.")])
    quick.add(write("a.txt", SPOILT))
    quick.purge("a.txt")
    write("a.txt", "Secret.")
    quick.sync(path.parent)
    assert readable(quick) == {"b.txt": "Other."}


def test_a_refused_sync_can_be_made_again_and_forgets_no_decision(quick, write):
    seal = write("old/seal.txt", "The seal is made of rubber.")
    quick.sync(folder := write("old/a.txt", "Good.").parents[1])
    quick.sync(write("old/a.txt", "Bad.").parent)
    quick.rollback()
    questions = write("../q.jsonl", '{"question": "seal material", "document": "seal.txt"}')
    with_settings(quick, questions=questions)
    write("old/new.txt", "New.")
    seal.unlink()
    (folder / "old").rename(folder / "renamed")
    assert quick.sync(folder).refused
    write("renamed/seal.txt", "The seal is made of rubber.")
    with_settings(quick, questions=None)
    quick.sync(folder)
    assert readable(quick) == {"a.txt": "Good.", "new.txt": "New.", "seal.txt": "The seal is made of rubber."}
