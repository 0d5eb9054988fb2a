import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ibid.errors import NotFoundError, UsageError
from ibid.ingest.sources.download import provenance
from ibid.ingest.sources.rules import rule_for
from ibid.settings import Rule
from tests import offices
from tests.support import Pdf, ibid, with_settings


def listed(base):
    return {document.name: document for document in base.list_documents().documents}


def test_new_changed_moved_and_deleted_files_make_one_release(base, write, tmp_path):
    paths = {name: write(f"{name}.txt", f"The {name} file.") for name in ("changed", "moved", "deleted", "kept")}
    (outside := tmp_path / "files-other.txt").write_text("From elsewhere.")
    base.add(outside)
    base.sync(folder := tmp_path / "files")
    base.correct("moved.txt", "b1", "The corrected file.", reason="a test")
    before = listed(base)
    write("changed.txt", "Now it says more."), write("sub/new.txt", "A new one.")
    paths["moved"].rename(folder / "sub/renamed.txt"), paths["deleted"].unlink()

    plan = ibid("sync", folder, "--dry-run", "--base", base.folder, "--json")["plan"]
    assert [step["action"] for step in plan] == ["update", "add", "move", "remove"] and listed(base) == before
    report, after = base.sync(folder), listed(base)
    assert (report.release, report.parsed) == ("r4", 2)
    assert sorted(after) == ["changed.txt", "files-other.txt", "kept.txt", "new.txt", "renamed.txt"]
    assert (after["renamed.txt"].id, after["changed.txt"].version) == (before["moved.txt"].id, 2)
    assert base.get_markdown("renamed.txt").text == "The corrected file." and not base.sync(folder).changed


def test_a_folder_that_is_empty_or_missing_and_a_file_that_is_spoilt_remove_nothing(base, write):
    base.sync(folder := write("a.txt", "Still here.").parent)
    write("a.txt", b"")
    assert not base.sync(folder).complete
    for vanish in ((folder / "a.txt").unlink, folder.rmdir):
        vanish()
        with pytest.raises(NotFoundError, match="nothing was removed"):
            base.sync(folder)
    assert list(listed(base)) == ["a.txt"]


def test_watching_waits_for_a_file_that_is_still_being_copied(base, write):
    folder = write("a.txt", "First.").parent
    rounds = base.watch(folder, settle=0.5)
    assert next(rounds).release == "r1"

    def copy_slowly():
        with (folder / "b.txt").open("wb", buffering=0) as file:
            for number in range(100):
                file.write(f"w{number} ".encode())
                time.sleep(0.02)

    threading.Thread(target=copy_slowly).start()
    assert next(rounds).release == "r2" and base.get_markdown("b.txt").text.endswith("w99")
    (folder / "a.txt").unlink()
    assert [step.action for step in next(rounds).plan] == ["remove"]
    shutil.rmtree(folder)
    assert isinstance(next(rounds), NotFoundError) and list(listed(base)) == ["b.txt"]


def test_watching_follows_a_change_of_the_rules(quick, write):
    rounds = quick.watch(write("a.txt", "First.").parent, settle=0.05)
    next(rounds)
    (quick.folder / "ibid.toml").write_text('[[rules]]\npath = "a.txt"\ncollection = "board"')
    assert [(step.action, step.collections) for step in next(rounds).plan] == [("place", ["board"])]


def test_rules_choose_parser_pages_collection_and_facts_and_a_move_follows_them(base, write, samples):
    rules = [
        Rule(path="drafts", exclude=True),
        Rule(path="*.pdf", parser="native", pages="3-4"),
        Rule(path="Board/", collection="board", facts={"desk": "legal"}, tier="flash"),
    ]
    with_settings(base, rules=rules)
    write("drafts/x.txt", "No."), write("report.PDF", samples["en"].read_bytes()), write("board/y.txt", "Yes.")
    base.sync(folder := write("minutes.txt", "We met.").parent)
    assert sorted(listed(base)) == ["minutes.txt", "report.PDF", "y.txt"]
    document = base.document("report.PDF")
    assert ([page.page for page in document.pages], document.parser.name) == ([3, 4], "native")
    (folder / "minutes.txt").rename(folder / "board/minutes.txt")
    base.sync(folder)
    assert (listed(base)["minutes.txt"].collections, listed(base)["minutes.txt"].facts["desk"]) == (["board"], "legal")
    with_settings(base, rules=[Rule(path="*", pages="4-3")])
    with pytest.raises(UsageError, match="range of pages"):
        base.sync(folder)


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [("a/**/*.pdf", True), ("/x/a", True), ("a\\B.pdf", True), ("xa", False), ("x/b.pdf", False)],
)
def test_a_pattern_starts_at_any_folder(pattern, matches):
    assert rule_for("/x/a/b.pdf", [Rule(path=pattern, exclude=True)]).exclude == matches


def test_brackets_in_a_pattern_are_brackets():
    assert rule_for("/a/[2024] drafts/x.pdf", [Rule(path="[2024] drafts", exclude=True)]).exclude


def test_urls_that_differ_in_a_token_stay_apart_without_showing_it():
    first, second = (provenance(f"https://host/d?file_token={token}") for token in ("hunter", "gatherer"))
    assert first != second and "hunter" not in first


@pytest.fixture
def site():
    pages = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, parts = pages.get(self.path.partition("?")[0], (404, {}, []))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            for part in parts:
                self.wfile.write(part)
                time.sleep(0.02)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that has had enough hangs up
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", pages
        server.shutdown()


def test_a_url_is_kept_without_its_secrets_and_new_bytes_there_are_a_new_version(base, site):
    url, pages = site
    pages["/latest"] = 302, {"Location": "/file"}, []
    for version in (1, 2):
        pages["/file"] = 200, {"Content-Type": "text/html"}, [Pdf().prose(100, 3 + version).bytes()]
        assert base.add(f"{url.replace('//', '//me:pass@')}/latest?id=7&access_token={version}").complete
        document = listed(base)["latest.pdf"]
        assert (document.paths, document.version, document.format) == ([f"{url}/latest?id=7"], version, "pdf")
    pages["/sales"] = 200, {}, [offices.word()]
    assert "| Overseas | 350.5 | -20 |" in ibid("parse", f"{url}/sales", "--format", "markdown")


def test_a_url_that_gives_no_document_fails_alone_and_says_why(base, site, write):
    url, pages = site
    login = 200, {"Content-Type": "text/html"}, [b"<!doctype html><form>Sign in</form>"]
    pages |= {
        "/report.pdf": login,
        "/data.csv": login,
        "/loop": (302, {"Location": "/loop"}, []),
        "/local": (302, {"Location": write("secret.txt", "x").as_uri()}, []),
        "/big.txt": (200, {}, [b"x" * 600_000] * 2),
        "/slow.txt": (200, {}, [b"x"] * 500),
        "/good.txt": (200, {}, [b"The casing is blue."]),
    }
    with_settings(base, max_file_mb=1, download_timeout=2)
    reasons = [file.reason or file.status for file in base.add([url + path for path in (*pages, "/none")]).files]
    said = [
        "login page",
        "login page",
        "redirects",
        "cannot be fetched",
        "more than 1 MB",
        "more than 2 s",
        "added",
        "404",
    ]
    assert [words for words, reason in zip(said, reasons, strict=True) if words not in reason] == []
