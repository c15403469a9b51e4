import re
from string import Formatter

import catalogue
from helpers import ROOT

from foldgui.base.language import translations
from foldgui.gui.shell.manual import PAGES


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name and "|" not in spec}


def test_every_string_is_translated_and_none_is_left_over():
    known = translations("zh_CN")
    assert [source for source in catalogue.sources() if not known.get(source)] == [], "run tests/catalogue.py"
    assert sorted(known) == catalogue.sources()


def test_translations_keep_their_fields():
    for source, translation in translations("zh_CN").items():
        assert fields(translation) == fields(source), source


def test_the_manual_has_every_page_in_both_languages():
    for name in PAGES:
        english, chinese = ((ROOT / "docs" / folder / f"{name}.md").read_text("utf-8") for folder in ("", "zh_CN"))
        assert re.findall(r"\$\$.*?\$\$", english) == re.findall(r"\$\$.*?\$\$", chinese)
        assert re.search("[一-龥]", chinese.partition("\n")[0]) or name in ("knn", "svm")


def test_links_in_the_docs_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]:
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
