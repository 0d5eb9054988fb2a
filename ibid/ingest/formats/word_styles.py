"""How a run of a Word document is shown, after all the styles that bear on it."""

from dataclasses import dataclass, field

from ibid.ingest.formats.ooxml import TRUE, Element
from ibid.ingest.formats.word_xml import W, by, find, switch, value

_STRIKES = ("strike", "dstrike")
_EFFECTS = (*_STRIKES, "vertAlign")
_THEME_FONTS = {"ascii": "asciiTheme", "hAnsi": "hAnsiTheme", "eastAsia": "eastAsiaTheme", "cs": "cstheme"}


@dataclass(frozen=True, slots=True)
class Look:
    hidden: bool | None = None  # None where nothing says
    fonts: dict[str, str] = field(default_factory=dict)  # by the range of characters that each is for
    effects: dict[str, str] = field(default_factory=dict)  # the values of _EFFECTS, as they are stated

    @property
    def struck(self) -> bool:
        return any(self.effects.get(name) in ("", *TRUE) for name in _STRIKES)

    @property
    def script(self) -> str | None:
        return self.effects.get("vertAlign")

    def over(self, base: "Look") -> "Look":
        hidden = base.hidden if self.hidden is None else self.hidden
        return Look(hidden, base.fonts | self.fonts, base.effects | self.effects)


class Styles:
    def __init__(self, root: Element) -> None:
        self._named = by(root, "style", "styleId")
        self._default_names = {
            style.get(f"{W}type"): name for name, style in self._named.items() if style.get(f"{W}default") in TRUE
        }
        self._document = _stated(find(root, "docDefaults/rPrDefault"))
        self._resolved: dict[str | None, Look] = {}

    def look_of(self, run: Element, paragraph_style: str | None, table_style: str | None) -> Look:
        levels = [
            self._inherited(table_style),
            self._inherited(self._or_default(paragraph_style, "paragraph")),
            self._inherited(self._or_default(value(run, "rPr/rStyle"), "character")),
        ]
        # Hiding is a toggle (ECMA-376, 17.7.3): a hidden character style in a hidden paragraph style is shown.
        hidden = self._document.hidden or sum(bool(level.hidden) for level in levels) % 2 == 1
        fonts = {slot: font for level in (self._document, *levels) for slot, font in level.fonts.items()}
        effects = {name: stated for level in levels for name, stated in level.effects.items()}
        return _stated(run).over(Look(hidden, fonts, effects))

    def _or_default(self, name: str | None, kind: str) -> str | None:
        return name if name and name in self._named else self._default_names.get(kind)

    def _inherited(self, name: str | None) -> Look:
        """Among the styles that one is based on, the nearest that says something decides."""
        chain: dict[str, Element] = {}
        while name and name in self._named and name not in self._resolved and name not in chain:
            chain[name] = self._named[name]
            name = value(chain[name], "basedOn")
        look = self._resolved.get(name, Look())
        for name, style in reversed(chain.items()):
            look = self._resolved[name] = _stated(style).over(look)
        return look


def _stated(holder: Element) -> Look:
    if (properties := find(holder, "rPr")) is None:
        return Look()
    fonts = {
        slot: font
        for stated in properties.iterchildren(f"{W}rFonts")
        for slot, theme in _THEME_FONTS.items()
        if (font := stated.get(W + theme) or stated.get(W + slot))
    }
    effects = {name: stated for name in _EFFECTS if (stated := value(properties, name)) is not None}
    return Look(switch(properties, "vanish"), fonts, effects)
