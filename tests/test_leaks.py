"""Nobody reads what nobody gave them."""

import shutil
import zipfile

import pytest

from ibid.errors import ConflictError, ForbiddenError, NotFoundError
from ibid.settings import Rule
from tests.support import SPOILT, collections_of, readable, uploaded, with_settings


def test_equal_bytes_share_their_work_and_nothing_else(quick, write):
    quick.add(private := write("hr/x.txt", "A blank form."), collections=["hr"], facts={"about": "layoffs"})
    quick.correct("x.txt", "b1", "A form for Smith.", reason="a test")
    report = quick.add(write("pub/form.txt", "A blank form."), collections=["public"])
    assert (report.parsed, report.embedded) == (0, 0)
    (seen,) = quick.restricted_to(["public"]).list_documents().documents
    assert seen.name == "form.txt"
    assert "about" not in seen.facts

    private.write_text("Smith is let go.")
    quick.sync(private.parent)
    assert readable(quick, "public") == {"form.txt": "A blank form."}
    quick.remove("form.txt")
    private.write_text("Jones too.")
    quick.sync(private.parent)
    assert readable(quick, "public") == {}
    assert readable(quick, "hr") == {"x.txt": "Jones too."}


def test_twins_give_one_hit_under_the_name_and_facts_that_the_reader_may_see(quick, write):
    quick.add(write("x.txt", "A blank form."), collections=["hr"], facts={"organisation": "Falcon Ltd"})
    quick.add(write("form.txt", "A blank form."), collections=["public"])

    def names(base, query="Falcon form", **options):
        return [hit.document.name for hit in base.search(query, rerank=False, **options).hits]

    assert names(quick) == ["x.txt"]
    assert names(quick, documents=["form.txt"]) == ["form.txt"]
    assert names(quick.restricted_to(["public"])) == ["form.txt"]
    assert sorted(names(quick, "blank form", documents=["x.txt", "form.txt"], per_document=1)) == ["form.txt", "x.txt"]
    with pytest.raises(NotFoundError):
        quick.restricted_to(["public"]).get_hit(quick.search("Falcon form").hits[0].id)


def test_a_collection_does_not_get_the_versions_from_before_it_had_the_document(quick, write):
    quick.add(write("deal.txt", "Falcon pays 77."), collections=["legal"])
    quick.correct("deal.txt", "b1", "Falcon pays 78.", reason="a test")
    quick.add(write("deal.txt", "Somebody pays."), collections=["public"])
    public = quick.restricted_to(["public"])
    assert readable(quick, "public") == {"deal.txt": "Somebody pays."}
    assert readable(quick, "public", release="r1") == {}
    assert [finding.gate for finding in public.document("deal.txt").findings] == ["correction-lost"]
    assert "Falcon" not in public.document("deal.txt").model_dump_json()
    assert public.diff("r1", "r3").changed == []


@pytest.mark.parametrize("redacted", [SPOILT, b""], ids=["held", "failed"])
def test_new_readers_wait_for_the_version_that_was_meant_for_them(quick, write, redacted):
    quick.add(path := write("deal.txt", "Falcon pays 77."), collections=["legal", "board"])
    quick.add(write("deal.txt", redacted), collections=["public", "board"])
    quick.sync(path.parent)
    assert [readable(quick, name) for name in ("public", "legal")] == [{}, {}]
    assert readable(quick, "board") == {"deal.txt": "Falcon pays 77."}
    write("deal.txt", "Somebody pays.")
    quick.sync(path.parent)
    assert readable(quick, "public") == {"deal.txt": "Somebody pays."}


def held_upload(base, write):
    uploaded(base, write("up/deal.txt", SPOILT), document="deal.txt", collections=["public"])
    base.add(write("deal.txt", "Falcon pays 77."))


def staged_and_removed(base, write):
    base.add(write("deal.txt", "Somebody pays."), collections=["public"], publish=False)
    base.remove(base.list_documents(where={"name": "deal.txt"}).documents[0].id)
    base.rollback()


def failed_and_absent(base, write):
    base.add(path := write("deal.txt", b""), collections=["public"])
    path.unlink()
    base.sync(path.parent, allow_removals=True)
    write("deal.txt", "Falcon pays 77.")


def staged_and_overwritten(base, write):
    base.add(write("deal.txt", "Somebody pays."), collections=["public"], publish=False)
    write("deal.txt", "Falcon pays 78.")


def failed_after_a_staged_one(base, write):
    base.add(write("deal.txt", "Falcon pays 78."), publish=False)
    base.add(write("deal.txt", b""), collections=["public"])
    base.build()


@pytest.mark.parametrize(
    "attempt", [held_upload, staged_and_removed, failed_and_absent, staged_and_overwritten, failed_after_a_staged_one]
)
def test_collections_named_for_a_version_that_never_came_in_get_no_other(quick, write, attempt):
    quick.add(path := write("deal.txt", "Falcon pays 77."), collections=["legal"])
    attempt(quick, write)
    quick.sync(path.parent, allow_removals=True)
    assert readable(quick)["deal.txt"].startswith("Falcon")
    assert [readable(quick, "public", release.name) for release in quick.releases()] == [{}] * len(quick.releases())


def test_restoring_the_published_version_does_not_give_away_the_one_that_waits(quick, write):
    quick.add(write("x.txt", "Harmless."), collections=["public"])
    (change,) = quick.add(write("x.txt", SPOILT), collections=["hr"]).access
    assert change.restore == f"ibid set {change.document} collection=public"
    quick.set_facts(change.document, {"collection": "public"})
    assert readable(quick, "public") == {"x.txt": "Harmless."}
    assert quick.restricted_to(["public"]).findings() == []
    assert list(quick.status().intended.values()) == [["hr"]]


@pytest.mark.parametrize("on_disk", ["Falcon pays 77.", "Falcon pays 78."])
def test_the_readers_of_a_redacted_upload_do_not_get_the_file_on_disk(quick, write, on_disk):
    quick.add(write("disk/deal.txt", "Falcon pays 77."), collections=["legal"])
    uploaded(quick, write("deal.txt", "Somebody pays."), collections=["legal", "public"])
    quick.add(write("disk/deal.txt", on_disk).parent)
    assert [readable(quick, name) for name in ("legal", "public")] == [{"deal.txt": on_disk}, {}]


def test_a_file_that_waits_again_is_not_for_the_readers_of_a_later_attempt(quick, write):
    quick.add([write("b.txt", "Other."), write("a.txt", SPOILT)], collections=["legal"])
    quick.accept("a.txt", [quick.findings("a.txt")[0].findings[0].id], reason="a test")
    quick.add(write("a.txt", b""), collections=["public"])
    quick.rollback()
    assert quick.status().held
    assert quick.restricted_to(["public"]).findings() == []


def test_a_queued_upload_does_not_go_to_the_readers_of_a_later_version(quick, write):
    quick.add(write("disk/deal.txt", "Falcon pays 77."), collections=["legal"])
    job = quick.submit(write("deal.txt", "Falcon pays 78."))
    quick.add(write("disk/deal.txt", "Somebody pays."), collections=["public"])
    quick.run_job(job.id)
    assert quick.job(job.id).state == "failed"
    assert readable(quick, "public") == {"deal.txt": "Somebody pays."}


def test_a_token_goes_on_with_the_held_version_that_it_has_sent_elsewhere(quick, write):
    quick.add(write("deal.txt", "Falcon pays 77."), collections=["legal"])
    sender = quick.restricted_to(["legal", "public"])
    uploaded(sender, write("up/deal.txt", SPOILT), worker=quick, document="deal.txt", collections=["public"])
    sender.correct("deal.txt", "b1", "Somebody pays.", reason="a test")
    assert readable(quick) == readable(quick, "public") == {"deal.txt": "Somebody pays."}


def test_an_upload_is_the_next_version_wherever_its_document_has_gone(quick, write):
    first = uploaded(quick, write("plan.txt", "One."))
    quick.set_facts("plan.txt", {"collection": "private"})
    for text, named in (("Two.", []), ("Three.", ["private"])):
        assert uploaded(quick, write("plan.txt", text), collections=named).document == first.document
        assert collections_of(quick) == {"plan.txt": ["private"]}
    quick.remove("plan.txt")
    uploaded(quick, write("plan.txt", "Four."))
    assert collections_of(quick) == {"plan.txt": ["private"]}


def test_an_upload_replaces_an_added_file_until_that_changes_on_disk(quick, write):
    quick.add(path := write("disk/plan.txt", "One."), collections=["private"])
    uploaded(quick, write("plan.txt", "Two."))
    assert not quick.sync(path.parent).changed
    assert readable(quick, "private") == {"plan.txt": "Two."}
    path.write_text("Three.")
    quick.sync(path.parent)
    assert readable(quick, "private") == {"plan.txt": "Three."}


def test_an_upload_chooses_among_the_documents_that_its_sender_may_write(quick, write):
    for name in ("a", "b"):
        quick.add(write(f"{name}/plan.txt", f"Of {name}."), collections=[name])
    with pytest.raises(ConflictError, match="2 documents"):
        quick.submit(path := write("plan.txt", "New."))
    assert uploaded(quick.restricted_to(["a"]), path, worker=quick).outcome == "replaced"
    assert uploaded(quick.restricted_to(["c"]), path, worker=quick).outcome == "added"
    assert [readable(quick, name)["plan.txt"] for name in "abc"] == ["New.", "Of b.", "New."]


def test_a_queued_upload_does_not_undo_a_move_made_meanwhile(quick, write):
    uploaded(quick, write("plan.txt", "One."), collections=["ops"])
    jobs = [
        quick.submit(write("plan.txt", "Two."), collections=["ops"]),
        quick.restricted_to(["ops"]).submit(write("plan.txt", "Three.")),
    ]
    quick.set_facts("plan.txt", {"collection": "private"})
    for job in jobs:
        quick.run_job(job.id)
        assert quick.job(job.id).state == "failed"
    assert readable(quick, "private") == {"plan.txt": "One."}


def test_a_choice_outlives_its_rule_until_the_rule_changes(quick, write):
    with_settings(quick, rules=[Rule(path="files", collection="public", facts={"desk": "press"})])
    quick.sync(folder := write("a.txt", "Text.").parent)
    quick.set_facts("a.txt", {"collection": "secret", "desk": "legal"})
    write("a.txt", "More text.")
    quick.sync(folder)
    assert collections_of(quick) == {"a.txt": ["secret"]}
    assert quick.list_documents().documents[0].facts["desk"] == "legal"

    with_settings(quick, rules=[Rule(path="*.txt", collection="board")])
    (step,) = quick.sync(folder, dry_run=True).plan
    assert (step.action, step.before, step.collections) == ("place", ["secret"], ["board"])
    assert step.placed_by == "the rule '*.txt'"
    report = quick.sync(folder)
    assert report.files[0].status == "updated"
    assert [(change.before, change.after) for change in report.access] == [(["secret"], ["board"])]
    assert any("secret -> board" in record.detail for record in quick.audit_log())


def test_a_slow_sync_does_not_bring_back_the_rule_that_it_started_with(quick, write):
    with_settings(quick, rules=[Rule(path="files", collection="public")])
    quick.sync(folder := write("a.txt", "One.").parent)
    write("b.txt", "Two.")
    later = quick.restricted_to(None)
    with_settings(later, rules=[Rule(path="files", collection="board")])
    quick.sync(folder, progress=lambda stage, done, _: stage == "Indexing documents" and done and later.sync(folder))
    assert collections_of(quick) == {"a.txt": ["board"], "b.txt": ["board"]}


def test_a_new_file_gets_what_its_folder_was_given_also_once_that_is_renamed(quick, write):
    quick.add(folder := write("board/a.txt", "One.").parent, collections=["board"])
    write("board/2024/b.txt", "Two.")
    quick.sync(folder.parent)
    folder.rename(folder.with_name("directors"))
    write("directors/c.txt", "Three.")
    quick.sync(folder.parent)
    assert collections_of(quick) == {"a.txt": ["board"], "b.txt": ["board"], "c.txt": ["board"]}


def test_a_move_into_a_folder_with_other_collections_overrides_a_choice(quick, write):
    for name in ("board", "public"):
        quick.add(write(f"{name}/{name}.txt", f"Of {name}.").parent, collections=[name])
    quick.add(path := write("public/a.txt", "Text."), collections=["chosen"])
    root = path.parents[1]
    for target, expected in (("public/b.txt", "chosen"), ("b.txt", "chosen"), ("board/b.txt", "board")):
        path = path.rename(root / target)
        quick.sync(root)
        assert collections_of(quick)["b.txt"] == [expected]


@pytest.mark.parametrize("added_first", [False, True])
def test_a_file_that_is_moved_aside_for_its_successor_stays_private(quick, write, added_first):
    quick.add(path := write("pay.txt", "Last year."), collections=["hr"])
    path.rename(path.with_name("pay-2023.txt"))
    write("pay.txt", "This year.")
    if added_first:
        quick.add(path)
    quick.sync(path.parent)
    assert collections_of(quick) == {"pay.txt": ["hr"], "pay-2023.txt": ["hr"]}


def test_a_folder_with_one_equal_file_does_not_take_over_a_deleted_ones_documents(quick, write):
    write("site/readme.txt", "Boilerplate."), write("old/readme.txt", "Boilerplate.")
    quick.add(old := write("old/report.txt", "On Smith.").parent, collections=["hr"], facts={"employee": "Smith"})
    shutil.rmtree(old)
    with_settings(quick, rules=[Rule(path="site", collection="public")])
    quick.sync(write("site/report.txt", "On pumps.").parent)
    assert "Smith" not in quick.restricted_to(["public"]).list_documents().model_dump_json()
    assert readable(quick, "hr")["report.txt"] == "On Smith."


def test_what_a_folder_is_given_holds_for_a_file_that_is_absent(quick, write):
    quick.add([path := write("a.txt", "One."), write("b.txt", "Two.")], collections=["public"])
    path.unlink()
    quick.sync(path.parent)
    quick.add(path.parent, collections=["hr"])
    assert readable(quick, "public", "r1") == {}
    quick.sync(write("a.txt", "One.").parent)
    assert collections_of(quick) == {"a.txt": ["hr"], "b.txt": ["hr"]}


def test_naming_collections_replaces_them_and_naming_none_keeps_them(quick, write):
    quick.add(path := write("x.txt", "Text."))
    assert quick.add(path, collections=["hr"]).files[0].status == "updated"
    assert quick.add(path).files[0].status == "unchanged"
    quick.set_facts("x.txt", {"collection": []})
    assert collections_of(quick) == {"x.txt": ["hr"]}
    assert readable(quick, "default", release="r1") == {}


def test_a_rollback_takes_back_a_widening_and_never_undoes_a_narrowing(quick, write):
    quick.add(path := write("x.txt", "Text."), collections=["hr"])
    quick.set_facts("x.txt", {"collection": ["hr", "public"]})
    quick.rollback()
    assert readable(quick, "public", release="r2") == {}
    quick.activate("r2")
    quick.sync(path.parent)
    assert collections_of(quick) == {"x.txt": ["hr"]}

    quick.set_facts("x.txt", {"collection": "public"})
    (change,) = quick.switch().access
    assert (change.name, change.after) == ("x.txt", [])
    assert change.restore == f"ibid set {change.document} collection=hr"
    assert [readable(quick, name) for name in ("hr", "public")] == [{}, {}]
    assert quick.status().without_collection[0].name == "x.txt"


def test_a_rollback_takes_back_what_a_folder_was_given(quick, write):
    quick.add(folder := write("board/a.txt", "One.").parent, collections=["board"])
    write("board/held.txt", SPOILT)
    quick.add(folder, collections=["board", "public"])
    quick.rollback()
    assert quick.restricted_to(["public"]).findings() == []
    write("board/b.txt", "Two.")
    quick.sync(folder)
    assert collections_of(quick) == {"a.txt": ["board"], "b.txt": ["board"]}


def test_an_older_bundle_takes_back_a_widening_and_never_undoes_a_narrowing(quick, open_base, write, tmp_path):
    quick.add(write("x.txt", "Text."), collections=["a", "b"])
    quick.export_release("r1", first := tmp_path / "1.zip")
    quick.set_facts("x.txt", {"collection": ["a", "c"]})
    quick.export_release("r2", second := tmp_path / "2.zip")
    quick.set_facts("x.txt", {"collection": ["a", "b"]})
    quick.export_release("r3", third := tmp_path / "3.zip")
    server = open_base("server")
    for bundle, expected in ((first, "ab"), (second, "ac"), (first, "a"), (second, "a"), (third, "ab")):
        server.import_release(bundle)
        assert collections_of(server) == {"x.txt": list(expected)}


@pytest.mark.parametrize("then", ["removed", "redacted"])
def test_a_bundle_carries_a_loss_that_its_release_does_not_show(quick, open_base, write, tmp_path, then):
    quick.add([write("x.txt", "Falcon pays."), write("y.txt", "Other.")], collections=["public"])
    quick.export_release("r1", first := tmp_path / "1.zip")
    quick.set_facts("x.txt", {"collection": "legal"})
    quick.remove("x.txt") if then == "removed" else quick.add(write("x.txt", "Somebody pays."), collections=["public"])
    quick.export_release("r3", second := tmp_path / "3.zip")
    for name, bundles in (("in order", [first, second]), ("old one last", [second, first])):
        server = open_base(name)
        for bundle in bundles:
            server.import_release(bundle)
        texts = {text for release in ("r1", "r2") for text in readable(server, "public", release).values()}
        assert texts - {"Somebody pays."} == {"Other."}
        assert ("Somebody pays." in texts) == (then == "redacted" and name == "in order")


def test_a_restricted_principal_changes_and_copies_nothing_beyond_its_collections(quick, write, tmp_path):
    quick.add(theirs := write("theirs/a.txt", "Theirs."), collections=["board"])
    quick.add(write("own.txt", "Own."), collections=["ops"])
    ops, new = quick.restricted_to(["ops"]), write("new.txt", "New.")
    for attempt in (
        lambda: ops.set_facts("own.txt", {"collection": []}),
        lambda: ops.set_facts("own.txt", {"collection": "default"}),
        lambda: ops.export_release("r2", tmp_path / "all.zip"),
        lambda: ops.backup(tmp_path / "all.zip"),
        lambda: ops.add(new, collections=["board"]),
        lambda: ops.add(theirs, collections=["ops"]),
        lambda: ops.sync(theirs.parent),
        lambda: ops.create_token("wider"),
        lambda: ops.purge("own.txt"),
        ops.audit_log,
        ops.build,
        ops.prune,
        ops.rollback,
        ops.tokens,
        ops.verify,
    ):
        with pytest.raises(ForbiddenError):
            attempt()
    assert collections_of(quick) == {"a.txt": ["board"], "own.txt": ["ops"]}
    assert ops.add(new).files[0].collections == ["ops"]


def test_a_purge_erases_one_place_with_its_facts_and_outlives_sync(quick, write, tmp_path):
    folder = write("a.txt", "A form.").parent
    write("twin.txt", "A form.")
    quick.sync(folder)
    quick.set_facts("a.txt", {"patient": "Swordfish", "collection": "clinic"})
    assert [twin.name for twin in quick.purge("a.txt").twins] == ["twin.txt"]
    assert not quick.sync(folder).changed
    assert collections_of(quick) == {"twin.txt": ["default"]}
    quick.backup(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        assert [name for name in archive.namelist() if b"Swordfish" in archive.read(name)] == []
    write("a.txt", "Another form.")
    quick.sync(folder)
    assert collections_of(quick)["a.txt"] == ["clinic"]
