"""The language that text is shown in. Translations are Qt Linguist files, read as they are."""

from xml.etree import ElementTree

from foldgui.base.places import RESOURCES
from foldgui.base.text import set_translator

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_current = "en"


def language() -> str:
    return _current


def translations(code: str) -> dict[str, str]:
    messages = ElementTree.parse(RESOURCES / "translations" / f"foldgui_{code}.ts").iter("message")
    return {message.findtext("source", ""): message.findtext("translation", "") for message in messages}


def set_language(code: str) -> None:
    global _current
    known = {} if code == "en" else translations(code)
    set_translator(lambda source: known.get(source) or source)
    _current = code
