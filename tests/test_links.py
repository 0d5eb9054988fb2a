"""Urls that outlive their release, and never show another version."""

import pytest

from ibid.errors import NotFoundError


def ports(dues):
    return f"The harbour was dredged in May. Ships came.\n\nItem | 2024\n---|---\nDues | {dues}\nRents | 310\n"


@pytest.fixture
def urls(quick, write):
    quick.add(write("ports.md", ports("1,250")), collections=["legal"])
    return {
        "cell": quick.get_table("ports.md", "t1", format="cells").cells[1][1].url,
        "words": quick.verify_quote("ports.md", quote="dredged in May").matches[0].url,
        "hit": quick.search("Dues", rerank=False).hits[0].url,
    }


def refused(base, urls):
    found = set()
    for kind, url in urls.items():
        try:
            base.get_hit(url)
        except NotFoundError:
            found.add(kind)
    return found


def test_a_cell_s_url_is_short(quick, urls):
    assert len(urls["cell"].removeprefix(quick.settings.base_url).replace("t1r2c2", "t99r99c9")) <= 34


def test_urls_outlive_their_release(quick, write, urls):
    before = [quick.get_hit(url) for url in urls.values()]
    quick.add(write("other.txt", "Nothing."))
    quick.set_facts("ports.md", {"desk": "ports"})
    assert quick.prune(1).dropped == ["r1", "r2"]
    after = [quick.get_hit(url) for url in urls.values()]
    assert [(one.text, one.warnings) for one in after] == [(one.text, []) for one in before]
    assert quick.get_hit(urls["hit"], release="r1").release == "r3"


def test_a_replaced_version_is_shown_with_a_warning_until_it_is_pruned(quick, write, urls):
    quick.add(write("ports.md", ports("9,999")))
    shown = quick.get_hit(urls["cell"])
    assert "1,250" in shown.text
    assert shown.warnings == ["This is version 1 of the document. The active release has version 2."]
    assert "Warning: This is version 1" in quick.get_hit_page(urls["cell"])
    with pytest.raises(NotFoundError):
        quick.get_hit(urls["cell"], release="r2")
    quick.prune(1)
    assert refused(quick, urls) == set(urls)


def test_a_cell_and_words_outlive_a_correction_and_say_so(quick, urls):
    quick.correct("ports.md", "t1", "1,260", row=2, column=2, reason="a test")
    assert "other corrections" in quick.get_hit(urls["cell"]).warnings[0]
    quick.prune(1)
    shown = quick.get_hit(urls["cell"])
    assert "1,260" in shown.text
    assert "reviewed since" in shown.warnings[0]
    assert refused(quick, urls) == {"hit"}


def test_a_removed_document_is_shown_with_a_warning(quick, write, urls):
    quick.add(write("other.txt", "Nothing."))
    quick.remove("ports.md")
    assert quick.get_hit(urls["words"]).warnings == ["This document is not in the active release."]


def test_neither_new_readers_nor_former_ones_get_an_old_version_by_its_url(quick, write, urls):
    assert refused(quick.restricted_to(["legal"]), urls) == set()
    quick.add(write("ports.md", ports("9,999")), collections=["public"])
    assert refused(quick, urls) == set()
    assert refused(quick.restricted_to(["public"]), urls) == set(urls)
    assert refused(quick.restricted_to(["legal"]), urls) == set(urls)


def test_a_spot_without_a_pin_lasts_as_long_as_its_release(quick, write, urls):
    unpinned = urls["cell"].rpartition("-")[0]
    quick.add(write("ports.md", ports("9,999")))
    assert "1,250" in quick.get_hit(unpinned, release="r1").text
    quick.prune(1)
    with pytest.raises(NotFoundError, match="no release r1"):
        quick.get_hit(unpinned, release="r1")


def test_a_damaged_url_finds_nothing(quick, urls):
    cell = urls["cell"]
    damaged = [cell[:-1], cell[:-4], cell + "x", cell.rpartition("-")[0], "", "-", "d\0-t1r1c1-a", urls["hit"][:-7]]
    assert refused(quick, dict(enumerate(damaged))) == set(range(len(damaged)))
