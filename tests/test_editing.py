"""What an editor's screens ask of the server."""

import pickle
import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from ibid.errors import BadFileError, ConflictError, ForbiddenError, NotFoundError
from ibid.ingest.formats.gaps import Gap, Gaps, findings_of
from ibid.read.finding_kinds import KINDS, explain_warnings, problem_in
from ibid.serve.server import create_app
from ibid.text.hidden import hidden_lines, hidden_sheet
from tests.support import SPOILT, Pdf, readable, uploaded


def files_of(base):
    return [[(file.name, *file.what) for file in release.files] for release in base.release_history().releases]


def test_rest_gives_every_refusal_a_kind_and_values(quick, write):
    quick.add(write("a.txt", "One."))
    http = TestClient(create_app(quick), headers={"Authorization": f"Bearer {quick.create_token('qa', scope='write')}"})

    def problem(response):
        return response.json()["kind"], response.json()["values"]

    stale = http.patch("/v1/documents/a.txt?expected_version=7", json={"year": "2024"})
    assert problem(stale) == ("version-changed", {"name": "a.txt", "version": 1})
    assert stale.json()["detail"].startswith("a.txt has version 1 now")
    page = http.post("/v1/documents", files={"file": ("b.pdf", b"<html>Sign in</html>")})
    assert problem(page) == ("login-page", {"suffix": ".pdf"})
    assert problem(http.post("/v1/releases/rehearse")) == ("scope", {"needed": "admin"})
    assert problem(http.post("/v1/search", json={})) == ("invalid", {})
    assert problem(http.get("/v1/nothing")) == ("not-found", {})
    assert problem(http.get("/v1/status", headers={"Authorization": "Bearer x"})) == ("not-signed-in", {})


def test_an_error_keeps_its_kind_on_its_way_from_a_worker():
    error = pickle.loads(pickle.dumps(BadFileError("it never closes.", "open-quotation", line=3)))
    assert (str(error), error.kind, error.values) == ("it never closes.", "open-quotation", {"line": 3})


def test_a_failed_job_has_its_problem(quick, write):
    job = uploaded(quick, write("a.txt", " \n "))
    assert (job.state, job.problem.kind) == ("failed", "empty-file")


def test_findings_and_warnings_have_kinds_with_their_values(quick, write):
    rows = ["|2024|2023", "Water|1,700|1,000", "Mining|1,200|1,100", "Total|2,300|2,100"]
    quick.add([write("a.pdf", Pdf().prose(100).rows(300, rows).bytes()), write("b.txt", SPOILT)], parser="native")
    assert quick.review_document("b.txt").findings[0].kind == "rubbish"
    (total,) = quick.review_document("a.pdf").findings
    assert (total.kind, total.values["total"], total.values["sum"]) == ("table-total", "2,300", "2,900")
    quick.accept("a.pdf", [total.id], reason="printed so: twice", by="qa")
    of_hit, of_table = explain_warnings(
        quick.readers, [*quick.search("Water").hits[0].warnings, *quick.get_table("a.pdf", "t1").warnings]
    )
    assert of_hit.values == total.values | {"accepted_by": "qa", "reason": "printed so: twice"}
    assert of_table.values == total.values | {"page": "1"}


@pytest.mark.parametrize(
    ("message", "kind", "values"),
    [
        (hidden_sheet("Q1. old").message, "hidden-sheet", {"sheet": "Q1. old"}),
        (hidden_lines("A", "row", [2, 3, 9]).message, "hidden-rows", {"lines": "2-3, 9", "sheet": "A"}),
        (hidden_lines("Arrows 1", "column", [2]).message, "hidden-columns", {"lines": "B", "sheet": "Arrows 1"}),
        *((found.message, found.gate, {"count": "12"}) for found in findings_of(Gaps(dict.fromkeys(Gap, 12)))),
        ("Something new.", "other", {"message": "Something new."}),
    ],
)
def test_a_message_gives_its_kind(message, kind, values):
    assert dict(problem_in(message)) == {"kind": kind, "values": values}


def test_a_job_is_held_only_while_its_file_waits(quick, write):
    uploaded(quick, write("a.txt", "The limit is 10 bar."), collections=["ops"])
    editor = quick.restricted_to(["ops"])
    job = uploaded(editor, write("a.txt", SPOILT), worker=quick)
    assert (job.state, job.held_as[0]) == ("held", "w")
    reviewed = editor.correct(job.held_as, "b1", "The limit is 16 bar.", reason="read from the page")
    job = editor.job(job.id)
    assert job.document == reviewed.document == editor.list_documents().documents[0].id
    assert (job.state, job.outcome, job.replaced.version, job.release) == ("done", "replaced", 1, "r2")


def test_a_sender_learns_nothing_of_a_held_file_that_is_published_for_others(quick, write):
    editor = quick.restricted_to(["ops"])
    job = uploaded(editor, write("a.txt", SPOILT), worker=quick)
    quick.set_facts("a.txt", {"collection": "board"})
    quick.correct("a.txt", "b1", "The limit is 16 bar.", reason="a test")
    job = editor.job(job.id)
    assert (job.state, job.document, job.release) == ("done", None, None)


def test_discarding_leaves_what_is_published(quick, write):
    uploaded(quick, write("a.txt", "One."))
    job = uploaded(quick, write("a.txt", SPOILT))
    assert quick.versions("a.txt").waiting == job.held_as
    assert [(file.name, file.state, file.holds) for file in quick.review_queue().waiting] == [("a.txt", "held", 1)]
    quick.discard(job.held_as)
    assert (quick.job(job.id).state, quick.job(job.id).problem.kind) == ("cancelled", "discarded")
    with pytest.raises(ConflictError, match="nothing was discarded"):
        quick.discard(job.held_as)
    assert readable(quick) == {"a.txt": "One."}


def test_a_corrected_cell_or_block_has_all_its_corrections(quick, write):
    quick.add(write("a.md", "Prices.\n\n| Item | Price |\n|---|---|\n| Pump | 10 |\n"))
    for text, by in (("11", "ann"), ("12", "bo")):
        quick.correct("a.md", "t1", text, row=2, column=2, reason=f"it is {text}", by=by)
    quick.correct("a.md", "b1", "Costs.", reason="a misprint")
    label, price = quick.get_table("a.md", "t1", format="cells").cells[1]
    assert [(made.old, made.review.by, made.review.reason) for made in price.corrections] == [
        ("10", "ann", "it is 11"),
        ("11", "bo", "it is 12"),
    ]
    assert "corrections" not in label.model_dump()
    assert quick.get_markdown("a.md").blocks[0].corrections[0].old == "Prices."


def test_a_revision_changes_with_its_own_document_alone(quick, write):
    quick.add(write("a.txt", "One."))
    seen = quick.versions("a.txt").revision
    quick.add(write("b.txt", "Two."))
    quick.set_facts("a.txt", {"year": "2024"}, expected_revision=seen)
    with pytest.raises(ConflictError):
        quick.set_facts("a.txt", {"year": "2023"}, expected_revision=seen)
    with pytest.raises(ConflictError):
        quick.remove("a.txt", expected_revision=seen)


def test_history_and_versions_name_files_and_authors_that_the_reader_may_know(quick, write):
    ann, bo = (quick.restricted_to(None, actor=name) for name in ("ann", "bo"))
    ann.add([write("deal.txt", "Falcon pays 77."), write("pay.txt", "Smith earns 5.")], collections=["legal"])
    bo.add(write("deal.txt", "Somebody pays."), collections=["legal", "public"])
    ann.remove("pay.txt")
    assert files_of(quick) == [
        [("pay.txt", "removed")],
        [("deal.txt", "file", "collections")],
        [("deal.txt", "added"), ("pay.txt", "added")],
    ]
    assert [(one.version, one.author) for one in quick.versions("deal.txt").versions] == [(2, "bo"), (1, "ann")]

    public = quick.restricted_to(["public"])
    assert files_of(public) == [[], [("deal.txt", "added")], []]
    assert [release.author for release in public.release_history().releases] == [None, "bo", None]
    seen = public.versions("deal.txt")
    assert ([one.version for one in seen.versions], seen.collections) == ([2], ["public"])
    assert (seen.may_change, seen.revision) == (False, None)


def test_a_rehearsal_says_what_the_rollback_does_and_changes_nothing(quick, write):
    quick.add([write("a.txt", "One."), write("b.txt", SPOILT)], collections=["hr"])
    with pytest.raises(NotFoundError):
        quick.rehearse_switch()
    quick.correct("b.txt", "b1", "Two.", reason="a test")
    assert quick.rehearse_switch().held_again == ["b.txt"]
    quick.correct("a.txt", "b1", "Uno.", reason="a test")
    assert [(made.old, made.new) for (made,) in quick.rehearse_switch().undone.values()] == [("One.", "Uno.")]
    quick.set_facts("a.txt", {"collection": "public"})
    before = quick.status(), quick.audit_log(), readable(quick, "public")
    rehearsal = quick.rehearse_switch()
    assert (quick.status(), quick.audit_log(), readable(quick, "public")) == before
    assert (rehearsal.active, rehearsal.release) == ("r4", quick.release_history().rollback_to)
    assert [change.after for change in rehearsal.access] == [[]]
    assert quick.switch().access == rehearsal.access


def test_a_sender_sees_only_its_own_collections_and_what_a_file_would_replace(quick, write):
    quick.add(write("a.txt", "One."), collections=["ops", "sales"])
    quick.add(write("b.txt", "Two."), collections=["board"])
    quick.create_token("chair", collections=["board"])
    assert {one.name: one.tokens for one in quick.destinations().collections}["board"] == ["chair"]
    editor = quick.restricted_to(["ops", "sales"])
    assert [(one.name, one.tokens) for one in editor.destinations().collections] == [("ops", None), ("sales", None)]
    own, others = editor.plan_uploads(["a.txt", "b.txt"], collections=["ops"])
    assert (own.replaces.version, own.collections_before, own.collections) == (1, ["ops", "sales"], ["ops"])
    assert others.replaces is None
    with pytest.raises(ForbiddenError):
        editor.plan_uploads(["b.txt"], collections=["board"])


def test_the_web_app_words_every_kind_of_finding_in_both_languages():
    wordings = (Path(__file__).parents[1] / "web/src/shared/findings.ts").read_text("utf-8")
    assert [kind for kind in KINDS if len(re.findall(rf'(?m)^ +"?{kind}"?: ', wordings)) != 2] == []
