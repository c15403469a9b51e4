"""Finds every translatable string. Run it to bring the Chinese file up to date:

    .venv/bin/python tests/catalogue.py

New strings are added with empty translations, and strings that are gone are dropped.
"""

import ast
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
FILE = ROOT / "resources" / "translations" / "foldgui_zh_CN.ts"
TEXT_ARGUMENT = {"tr": 0, "mark": 0, "Problem": 1}


def sources():
    """lupdate cannot find these: it knows neither `mark` nor `Problem`."""
    found = set()
    for path in (ROOT / "foldgui").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in TEXT_ARGUMENT:
                text = node.args[TEXT_ARGUMENT[node.func.id]]
                assert not isinstance(text, ast.JoinedStr), f"{path}:{node.lineno}: an f-string cannot be translated"
                if isinstance(text, ast.Constant):
                    found.add(text.value)
    return sorted(found)


def write(known):
    root = ElementTree.Element("TS", version="2.1", language="zh_CN")
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "foldgui"
    for source in sources():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = source
        ElementTree.SubElement(message, "translation").text = known.get(source, "")
    ElementTree.indent(root, "")
    FILE.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


if __name__ == "__main__":
    from foldgui.base.language import translations

    write(translations("zh_CN"))
