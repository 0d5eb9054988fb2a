from email.message import EmailMessage

import pytest

from tests.support import body, texts

HIDE = ".x{display:none}"


def page(css, attributes=""):
    return f'<style>{css}</style><p>Kept</p><div id="d"><p class="x y" {attributes}>Draft</p></div>'


@pytest.mark.parametrize(
    "css",
    [
        HIDE,
        "<!-- /* old */ h1, .x { DISPLAY : None } -->",
        "#d{visibility:hidden}",
        "div > p:first-child[class~=y]{display:none}",
        "#d .x{display:none} .x{display:block}",
        ".x{display:none!important} #d .x{display:block}",
        "@media screen{.x{display:none}}",
        "@media not print{.x{display:none}}",
        "@media print, only screen and (min-width:48em){.x{display:none}}",
        HIDE + "@media print{.x{display:block}}",
        HIDE + "@media (max-width:600px){.x{display:block}}",
        HIDE + ".x:hover{display:block}",
        "#d{display:none} .x{display:block}",
        "@layer base{#d .x{display:block}}" + HIDE,
        "#d{color:red; .x{display:none}}",
        "p:unheard-of{display:block} ?{display:block}" + HIDE,
    ],
)
def test_text_that_a_style_sheet_hides_is_left_out(parse, write, css):
    assert body(parse(write("a.html", page(css)))) == "Kept"


@pytest.mark.parametrize(
    "css",
    [
        HIDE + ".y{display:block}",
        "#d .x{display:block}" + HIDE,
        "#d{visibility:hidden} .x{visibility:visible}",
        "@media print{.x{display:none}}",
        "@media screen and (max-width:767.98px){.x{display:none}}",
        "@media (400px <= width <= 700px){.x{display:none}}",
        "@media (unheard-of:1){.x{display:none}}",
        "@supports not (display:grid){.x{display:none}}",
        HIDE + "@media (min-width:768px){.x{display:block}}",
        HIDE + "@supports (display:grid){.x{display:grid}}",
        ".x{display:none; @media (width > 40rem){display:block}}",
        ".x::after{display:none}",
        "body{display:none}",
        "@keyframes fade{to{visibility:hidden}} /* .x{display:none} */",
        "</style><style media=print>" + HIDE,
        f"</style><noscript><style>{HIDE}</style></noscript><style>",
    ],
)
def test_text_that_shows_on_a_desktop_screen_stays(parse, write, css):
    assert body(parse(write("a.html", page(css)))) == "Kept\nDraft"


@pytest.mark.parametrize(
    ("css", "before"), [("h1 ~ .x", "<h1></h1>" + "<p></p>" * 3000), ("body .x", "<div>" * 1500)], ids=["long", "deep"]
)
def test_a_selector_reaches_across_a_large_page(parse, write, css, before):
    content = f"<style>{css}{{display:none}}</style><p>Kept</p>{before}<p class=x>Draft"
    assert body(parse(write("a.html", content))) == "Kept"


def test_an_elements_own_style_shows_it_again(parse, write):
    assert "Draft" in body(parse(write("a.html", page("#d .x{display:none}", 'style="display:block"'))))


@pytest.mark.parametrize("content", [page(HIDE), page("", "hidden"), page("", 'style="visibility:hidden"')])
def test_hidden_text_is_a_finding(parse, write, content):
    assert [finding.gate for finding in parse(write("a.html", content)).findings] == ["left-out"]


def test_a_hidden_element_without_text_is_no_finding(parse, write):
    assert not parse(write("a.html", "<p>Kept<div hidden> <script>run()</script></div>")).findings


def test_an_invisible_cell_keeps_its_column(parse, write):
    rows = "<tr><td>Item<td>2024<td>2023<tr><td>Pump<td class=x>1<td>2<tr><td>Valve<td>3<td>4"
    (table,) = parse(write("a.html", f"<style>.x{{visibility:hidden}}</style><table>{rows}</table>")).tables
    assert texts(table)[1] == "Pump||2"


@pytest.mark.parametrize(("href", "location"), [("s.css", "https://example.org/a/s.css"), ("cid:css-1", "cid:css-1")])
def test_a_web_archives_linked_style_sheet_hides_too(parse, write, href, location):
    message = EmailMessage()
    content = f'<link rel="stylesheet" href="{href}">' + page("")
    message.set_content(content, subtype="html", headers=["Content-Location: https://example.org/a/page.html"])
    message.add_related(HIDE, subtype="css", headers=[f"Content-Location: {location}"])
    assert body(parse(write("a.mhtml", message.as_bytes()))) == "Kept"
