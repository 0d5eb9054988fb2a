import json
import os
import shutil
import stat

import psutil
import pytest

from ibid import KnowledgeBase
from ibid.errors import IbidError, NotFoundError, StoreError, UsageError
from ibid.store import database
from ibid.store.unprivileged import is_root
from tests.support import external_database


def server_of(folder):
    record = folder / "postgres/data/postmaster.pid"
    return int(record.read_text().split()[0]) if record.exists() else None


def test_the_last_one_out_stops_the_cluster(tmp_path):
    first, second = KnowledgeBase(tmp_path / "b", create=True), KnowledgeBase(tmp_path / "b")
    first.close()
    assert server_of(tmp_path / "b") and second.releases() == []
    second.close()
    assert server_of(tmp_path / "b") is None


def test_it_works_under_a_private_long_and_odd_path_and_widens_nothing(tmp_path):
    private = tmp_path / "private"
    private.mkdir(mode=0o700)
    folder = private / ('年报 $HOME\'s, "all" ' * 5) / "base"
    with KnowledgeBase(folder, create=True) as base:
        assert base.releases() == []
        assert psutil.Process(server_of(folder)).uids().real != 0
        assert not [c for c in psutil.net_connections("inet") if c.pid == server_of(folder)]
        assert [
            stat.S_IMODE(path.stat().st_mode) for path in (private, folder, folder / "postgres/data/.s.PGSQL.5432")
        ] == [0o700] * 3
    assert (folder / ".gitignore").read_text() == "*\n"


def test_a_copy_of_a_running_base_does_not_stop_the_original(tmp_path):
    with KnowledgeBase(tmp_path / "a", create=True) as original:
        original.create_token("before")
        shutil.copytree(tmp_path / "a", tmp_path / "b", ignore=shutil.ignore_patterns(".s.PGSQL.5432"))
        pid = server_of(tmp_path / "a")
        with KnowledgeBase(tmp_path / "b") as copy:
            copy.create_token("only-in-the-copy")
        assert server_of(tmp_path / "a") == pid and [token.name for token in original.tokens()] == ["before"]


@pytest.mark.skipif(not is_root(), reason="needs root")
def test_root_leaves_another_accounts_base_as_it_is(tmp_path):
    KnowledgeBase(folder := tmp_path / "base", create=True).close()
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        os.chown(path, 4321, 4321)
    with pytest.raises(StoreError, match="sudo -u '#4321'"):
        KnowledgeBase(folder)
    assert dict.fromkeys(paths, 4321) == {path: path.stat().st_uid for path in (folder, *folder.rglob("*"))}


def test_a_killed_server_is_started_again(base):
    base.create_token("kept")
    server = psutil.Process(server_of(base.folder))
    for process in (server, *server.children()):
        process.kill()
    assert [token.name for token in base.tokens()] == ["kept"]


def test_a_base_from_a_newer_program_is_refused(base):
    with base.parts.database.connection() as connection:
        connection.execute("INSERT INTO migrations (number) VALUES (9999)")
    with pytest.raises(StoreError, match="newer ibid: its schema is 9999"):
        KnowledgeBase(base.folder)
    (base.folder / "base.json").write_text(json.dumps({"format": 99, "id": "x"}))
    with pytest.raises(StoreError, match="format 99"):
        KnowledgeBase(base.folder)


def test_a_migration_is_applied_once_and_whole(base, monkeypatch):
    known = database.migrations()
    monkeypatch.setattr(database, "migrations", lambda: [*known, (9000, "CREATE TABLE extra (n int); SELECT 1 / 0")])
    with pytest.raises(StoreError, match="division by zero"):
        KnowledgeBase(base.folder)
    monkeypatch.setattr(
        database, "migrations", lambda: [*known, (9000, "CREATE TABLE extra (n int); INSERT INTO extra VALUES (1)")]
    )
    for _ in range(2):
        KnowledgeBase(base.folder).close()
    with base.parts.database.connection() as connection:
        assert connection.execute("SELECT n FROM extra").fetchall() == [(1,)]


def test_an_external_server_holds_one_base_in_each_database(tmp_path, monkeypatch, write, models):
    with external_database(tmp_path / "server") as url:
        monkeypatch.setenv("IBID_DATABASE_URL", url)
        with KnowledgeBase(tmp_path / "a", create=True, models=models) as base:
            base.add(write("a.txt", "The casing is blue."))
            assert base.search("casing").hits and not (tmp_path / "a/postgres").exists()
        with pytest.raises(StoreError, match="database of its own"):
            KnowledgeBase(tmp_path / "b", create=True)
        monkeypatch.delenv("IBID_DATABASE_URL")
        with pytest.raises(StoreError, match="Set IBID_DATABASE_URL"):
            KnowledgeBase(tmp_path / "a")


@pytest.mark.parametrize("url", ["postgresql://user:hunter2@127.0.0.1:1/db", "mysql hunter2"])
def test_a_bad_address_is_an_error_without_the_password(tmp_path, monkeypatch, url):
    monkeypatch.setenv("IBID_DATABASE_URL", url)
    with pytest.raises(StoreError, match="IBID_DATABASE_URL") as caught:
        KnowledgeBase(tmp_path / "a", create=True)
    assert "hunter2" not in str(caught.value)


def test_a_base_is_never_made_by_reading_or_among_other_files(tmp_path):
    with pytest.raises(NotFoundError, match="no base"):
        KnowledgeBase(tmp_path / "absent")
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(UsageError, match="holds other files"):
        KnowledgeBase(tmp_path, create=True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_variables_override_the_file_and_a_misspelt_setting_is_an_error(tmp_path, monkeypatch):
    from ibid.settings import load_settings

    (tmp_path / "ibid.toml").write_text("port = 9000\nmax_pages = 5")
    monkeypatch.setenv("IBID_PORT", "9001")
    assert (load_settings(tmp_path).port, load_settings(tmp_path).max_pages) == (9001, 5)
    (tmp_path / "ibid.toml").write_text("prot = 9000")
    with pytest.raises(IbidError, match="prot"):
        load_settings(tmp_path)
