import io

from pptx import Presentation


def test_only_the_hits_on_a_hidden_slide_say_that_it_is_hidden(quick, write):
    deck, buffer = Presentation(), io.BytesIO()
    for title in ("Pump prices as agreed", "Pump prices as drafted"):
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
        deck.slides[-1].shapes.add_textbox(0, 2_000_000, 5_000_000, 500_000).text = f"{title} hold for a year."
    deck.slides[1].element.set("show", "0")
    deck.save(buffer)
    quick.add(write("a.pptx", buffer.getvalue()))
    warnings = {hit.locator.slide: hit.warnings for hit in quick.search("pump prices").hits}
    assert warnings == {1: [], 2: ["Hidden in the presentation: slide 2."]}
