"""Every text that the source shows to a user has Japanese, with the same placeholders."""

import ast
import re
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from string import Formatter

import pytest

from xyangle_addon import japanese

PACKAGE = Path(japanese.__file__).parent.parent
TEMPLATE_CALLS = {"Message", "UserError"}
LAYOUT_KEYWORDS = {"text", "heading", "placeholder", "title", "message", "confirm_text"}
LAYOUT_CALLS = re.compile(
    r"label|prop\w*|operator\w*|menu|popover|row|column|progress|invoke_\w+|popup_menu|template_\w+"
)
# Names from the engines and file formats, which Japanese authors write the same way.
NAMES = re.compile(
    r"\b(XYangle|XYZ|YXY|MUGEN|Ikemen|GO|CNS|ZSS|CSV|ID|[xy]?angle|y1|x2|y3|[XYZ]|(Modify)?Explod)\b"
    r"|\b(Statedef)\b"
)


def callee(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def is_enum_item(node):
    """(identifier, name, description, ..., number)"""
    return (
        isinstance(node, ast.Tuple)
        and len(node.elts) in (4, 5)
        and all(literals(part) for part in node.elts[1:3])
        and type(getattr(node.elts[-1], "value", None)) is int
    )


def texts_of(node, template_calls, in_blender):
    if isinstance(node, ast.Call) and callee(node) in template_calls and node.args:
        return literals(node.args[0])
    if not in_blender:
        return []
    if isinstance(node, ast.Call):
        keywords = set()
        if callee(node).endswith("Property"):
            keywords = {"name", "description"}
        elif LAYOUT_CALLS.fullmatch(callee(node)):
            keywords = LAYOUT_KEYWORDS
        return [text for k in node.keywords if k.arg in keywords for text in literals(k.value)]
    if isinstance(node, ast.Assign):
        named = getattr(node.targets[0], "id", "") in ("bl_label", "bl_description")
        return literals(node.value) if named else []
    return literals(node.elts[1]) + literals(node.elts[2]) if is_enum_item(node) else []


def needs_japanese(text):
    return bool(re.search("[A-Za-z]", NAMES.sub("", re.sub(r"\{.*?\}", "", text))))


def placeholders(template):
    return {part[1:] for part in Formatter().parse(template) if part[1] is not None}


@pytest.fixture(scope="module")
def trees():
    return {
        path.relative_to(PACKAGE): ast.parse(path.read_text(encoding="utf-8"))
        for path in sorted(PACKAGE.rglob("*.py"))
        if path.parent.name != "japanese"
    }


@pytest.fixture(scope="module")
def template_calls(trees):
    """Message, UserError and the kinds of UserError that take a template too."""
    return TEMPLATE_CALLS | {
        node.name
        for tree in trees.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef)
        and any(getattr(base, "id", "") == "UserError" for base in node.bases)
        and not any(getattr(member, "name", "") == "__init__" for member in node.body)
    }


def test_every_text_has_japanese(trees, template_calls):
    known = japanese.all_texts()
    missing = [
        f"{path}:{node.lineno}: {text!r}"
        for path, tree in trees.items()
        for node in ast.walk(tree)
        for text in texts_of(node, template_calls, in_blender=path.parts[0] == "blender")
        if needs_japanese(text) and text not in known
    ]
    assert not missing, "\n".join(missing)


def test_no_template_is_put_together_at_run_time(trees, template_calls):
    built = [
        f"{path}:{node.lineno}"
        for path, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and callee(node) in template_calls and node.args
        if isinstance(node.args[0], ast.JoinedStr | ast.BinOp | ast.Call)
    ]
    assert not built


def test_japanese_has_the_same_placeholders():
    texts = japanese.all_texts()
    assert [key for key, text in texts.items() if placeholders(key) != placeholders(text)] == []


def test_no_japanese_is_left_over(trees):
    used = {text for tree in trees.values() for node in ast.walk(tree) for text in literals(node)}
    assert sorted(japanese.all_texts().keys() - used) == []


def test_areas_agree_on_the_texts_they_share():
    merged = japanese.all_texts()
    differing = [
        f"{module.name}: {key!r} is {text} here and {merged[key]} elsewhere"
        for module in iter_modules(japanese.__path__)
        for key, text in import_module(f"{japanese.__name__}.{module.name}").TEXTS.items()
        if text != merged[key]
    ]
    assert not differing, "\n".join(differing)


@pytest.mark.parametrize(
    "source",
    [
        'raise UserError("New words")',
        'Message("New words" if plural else 1)',
        'layout.operator("xyangle.copy", text="New words")',
        'size: IntProperty(description="New words")',
        'bl_label = "New words"',
        'ITEMS = [("NEW", "CNS", "New words", 3)]',
    ],
)
def test_the_search_finds_each_kind_of_text(source):
    nodes = ast.walk(ast.parse(source))
    found = [text for node in nodes for text in texts_of(node, TEMPLATE_CALLS, in_blender=True)]
    assert list(filter(needs_japanese, found)) == ["New words"]
