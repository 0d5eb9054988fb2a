import json
import os
import random
import signal
import subprocess
import time

import psutil
import pytest

from ibid.catalog import chunks
from ibid.errors import NotFoundError, UnavailableError, UsageError
from tests.support import IBID, Pdf, hits, ibid, running, wait_until


def found(base, query, **options):
    return {hit.text for hit in base.search(query, rerank=False, **options).hits}


def test_adding_again_does_nothing_and_one_more_file_embeds_only_itself(base, write):
    folder = write("a.md", "# One\n\nPumps move water.\n\n# Two\n\nValves stop it.").parent
    first, again = base.add(folder), base.add(folder)
    write("b.md", "# One\n\nPumps move water.\n\n# Three\n\nSeals keep it in.")
    more = base.add(folder)
    assert [(r.release, r.changed, r.parsed, r.embedded) for r in (first, again, more)] == [
        ("r1", True, 1, 2),
        ("r1", False, 0, 0),
        ("r2", True, 1, 1),
    ]


def test_old_versions_and_removed_documents_go_and_are_back_after_a_rollback(base, write):
    base.add([write("a.txt", "The limit is 10 bar."), write("b.txt", "The colour is blue.")])
    (before, _) = base.list_documents().documents
    base.add(write("a.txt", "The limit is 16 bar."))
    base.remove("b.txt")
    (after,) = base.list_documents().documents
    assert (after.id, after.version, found(base, "limit")) == (before.id, 2, {"The limit is 16 bar."})
    assert found(base, "limit", release="r1") == {"The limit is 10 bar.", "The colour is blue."}
    diff = base.diff("r1", "r3")
    assert ([d.name for d in diff.removed], [c.what for c in diff.changed], diff.added) == (["b.txt"], [["file"]], [])
    assert [base.rollback(), base.rollback()] == ["r2", "r1"]
    assert found(base, "limit") == {"The limit is 10 bar.", "The colour is blue."}
    with pytest.raises(NotFoundError):
        base.rollback()
    base.add(write("c.txt", "The seal is rubber."))
    assert "The limit is 16 bar." not in found(base, "limit")
    assert base.activate("r3") == "r3" and base.rollback() == "r4"


def test_equal_files_are_documents_of_their_own_and_a_shared_name_must_be_told_apart(base, write):
    copies = [write("x/a.txt", "Same words."), write("y/copy.txt", "Same words.")]
    report = base.add([*copies, write("z/a.txt", "Other words.")])
    assert (report.parsed, len({file.document for file in report.files})) == (2, 3)
    assert len(base.search("words").hits) == 2
    with pytest.raises(UsageError, match="2 documents are called"):
        base.remove("a.txt")
    base.remove(str(copies[0]))
    assert "Same words." in found(base, "words")
    base.remove(str(copies[1]))
    assert found(base, "words") == {"Other words."}


def test_an_incremental_release_ranks_and_hashes_as_a_fresh_build(base, write, open_base):
    files = [write(f"{n}.txt", f"Pump {n} lifts water" + " and more water" * (n % 3) + ".") for n in range(6)]
    for file in [write("extra.txt", "water water water"), *reversed(files)]:
        base.add(file)
    base.remove("extra.txt")
    (fresh := open_base("fresh")).add(files)
    assert fresh.releases()[-1].hash == base.releases()[-1].hash
    assert len({tuple((hit.id, hit.score) for hit in b.search("water").hits) for b in (base, fresh)}) == 1


def test_staged_files_wait_for_a_build(base, write):
    base.add(write("a.txt", "First."))
    assert base.add(write("b.txt", "Second."), publish=False).files[0].status == "staged"
    assert len(base.list_documents().documents) == len(base.status().staged) == 1
    assert base.build().release == "r2" and len(base.list_documents().documents) == 2 and not base.status().staged


def test_a_release_that_scores_worse_is_built_but_not_activated(base, write):
    base.add([write("a.txt", "The seal is made of rubber."), write("b.txt", "The casing is blue.")])
    questions = write("q.jsonl", json.dumps({"question": "seal material", "document": "a.txt"}))
    base.settings = base.settings.model_copy(update={"questions": questions})
    refused = base.remove("a.txt")
    assert "scores worse" in refused.refused and [r.active for r in base.releases()] == [True, False]
    assert base.remove("b.txt").refused is None
    compared = ibid("eval", questions, "--release", "r2", "--against", "r1", "--base", base.folder, "--json")
    assert compared["moved"] == [{"question": "seal material", "before": 1, "after": None}]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        ("UPDATE entries SET data = jsonb_set(data, '{name}', '\"x\"')", "manifest"),
        ("UPDATE chunks SET data = replace(data::text, 'blue', 'red')::json", "chunks"),
        ("DELETE FROM vectors_1", "vectors"),
        ("UPDATE vectors_1 SET embedding = embedding - embedding - embedding", "vectors"),
        ("UPDATE chunk_sets SET postings = substr(postings, 9)", "terms"),
        ("DELETE FROM listings", "manifest"),
    ],
)
def test_verify_finds_damage(base, write, damage, said):
    base.add(write("a.txt", "The casing is blue."))
    assert base.verify().ok
    with base.parts.database.connection() as connection:
        connection.execute(damage)
    assert said in base.verify().problems[0]


def test_verify_finds_a_changed_byte_in_any_file(base, write):
    base.add(write("a.pdf", Pdf().prose(80, 12).bytes()), parser="native")
    base.open_active()
    blobs = list(base.folder.glob("blobs/*/*"))
    for path in [*blobs, *base.folder.glob("cache/parses/*/*"), *base.folder.glob("cache/bm25/*/*")]:
        sound = path.read_bytes()
        path.write_bytes(sound[:-1] + bytes([sound[-1] ^ 1]))
        assert "damaged" in base.verify().problems[0], path
        if path in blobs:
            path.write_bytes(sound)
        assert base.verify().ok and base.parts.releases.trial_view(base.parts.releases.active())


def test_a_writer_whose_lock_was_lost_publishes_nothing_that_a_prune_may_have_taken(base, write):
    base.add(write("a.txt", "The casing is blue."))

    def lose_lock_and_be_pruned(stage, done, _):
        if stage == "Indexing documents" and done:
            with base.parts.database.connection() as connection:
                connection.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'")
                base.readers.at(None).view.vectors.drop_unused(connection)

    with pytest.raises(UnavailableError, match="Run the command again"):
        base.add(path := write("b.txt", "The seal is rubber."), progress=lose_lock_and_be_pruned)
    assert base.add(path).release == "r2" and base.verify().ok


def test_two_adds_at_once_on_a_new_base_lose_nothing(tmp_path, write, sample_base):
    files = [write(f"{name}.txt", f"Words of {name}.\n\n# Shared\n\nThe same in both.") for name in ("a", "b")]
    adds = [subprocess.Popen([*IBID, "add", file, "--base", tmp_path / "base"]) for file in files]
    assert [process.wait() for process in adds] == [0, 0]
    assert len(ibid("documents", "--base", tmp_path / "base", "--json")["documents"]) == 2
    assert not (tmp_path / "base/postgres/data/postmaster.pid").exists()


def test_a_killed_add_leaves_the_old_release_and_the_same_command_finishes(base, write):
    base.add(write("old.txt", "The old release."))
    pdf = Pdf()
    for page in range(30):
        pdf.prose(100).text(55, 300, f"Station {page} pumps {page * 37} litres.").page()
    command = [*IBID, "add", write("new.pdf", pdf.bytes()), "--base", base.folder]
    chance = random.Random(7)

    def chunk_sets():
        with base.parts.database.connection() as connection:
            return len(chunks.postings_sizes(connection, [1, 2, 3]))

    stages = [
        lambda: len(list((base.folder / "blobs").glob("*/*"))) > 3,
        lambda: list((base.folder / "cache/parses").glob("*/*.json")),
        lambda: chunk_sets() > 1,
    ]
    for reached in stages:
        process = subprocess.Popen(command)
        wait_until(reached)
        time.sleep(chance.uniform(0, 0.1))
        workers = psutil.Process(process.pid).children()
        os.kill(process.pid, 9)
        assert process.wait() == -9
        assert found(base, "release") == {"The old release."} and base.verify().ok
        wait_until(lambda workers=workers: not any(w.is_running() and w.status() != "zombie" for w in workers))
    report = ibid(*command[3:], "--json")
    assert (report["release"], report["parsed"]) == ("r2", 0) and base.verify().ok


def test_segments_of_any_size_rank_alike_and_open_releases_share_their_files(quick, open_base, write, monkeypatch):
    quick.add([write(f"{n}.txt", f"The limit of pump {n} is {n % 3} bar." + " Pump." * n) for n in range(9)])
    expected = hits(quick, "pump limit 2 bar")
    monkeypatch.setattr("ibid.index.segments.MAX_BYTES", 5000)
    again = open_base("base")
    assert hits(again, "pump limit 2 bar") == expected
    before = again.readers.at(None).view.bm25.segments
    again.remove("4.txt")
    assert len(before) > 3
    assert len(set(before) - set(again.readers.at(None).view.bm25.segments)) == 1


def test_ctrl_c_ends_an_add_whose_files_still_wait_for_a_worker(base, write):
    pdf = Pdf()
    for _ in range(100):
        pdf.prose(100).page()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its children
    content = pdf.bytes()
    files = [write(f"{n}.pdf", content + b"\n%" + b"x" * n) for n in range(3)]
    with running([*IBID, "add", *files, "--base", base.folder], base.folder / "log", {"IBID_WORKERS": "2"}) as process:
        wait_until(lambda: list(base.folder.glob("cache/parses/*/*.json")))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
