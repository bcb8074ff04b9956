import pytest

from xyangle_addon.messages import UserError
from xyangle_addon.mugen.engine import Engine
from xyangle_addon.mugen.expression.parser import parse_expression

from ..mugen.player import controller, explod, start, value_of
from . import load

IKEMEN = {
    name: result.get("cns") for name, result in load("ikemen/expressions/results.json").items()
}
MUGEN = load("mugen/expressions.json")
VARIABLES = "".join(
    controller("VarSet", "!Time", **{name: value})
    for name, value in {"fvar(1)": 1.0000001, "var(2)": -7, "fvar(2)": 2.5}.items()
)
# The rest are about files, or stand for text that is too long to be a name.
FORMULAS = [name for name in IKEMEN if " " not in name or name[0] in "1(" or "Time =" in name]
FORMULAS.remove("CRLF")


@pytest.mark.parametrize("text", FORMULAS)
def test_ikemen_value(text):
    if "error" in IKEMEN[text]:
        with pytest.raises(UserError, match="out of place"):
            parse_expression(text)
        return
    seen = IKEMEN[text]["value"]
    for tick, value in enumerate(seen if isinstance(seen, list) else [seen], 1):
        found = value_of(text, tick, VARIABLES, engine=Engine.IKEMEN)
        assert found == pytest.approx(float(value), rel=1e-7)


@pytest.mark.parametrize("terms", [100, 3000, 20000])
def test_ikemen_long_sum(terms):
    text = "+".join(f"(Time={tick})*{tick}.5" for tick in range(terms))
    assert value_of(text, 3, engine=Engine.IKEMEN) == IKEMEN[f"sum of {terms} terms"]["value"][2]


@pytest.mark.parametrize("name", [name for name in IKEMEN if name.startswith("Explod ")])
def test_ikemen_parameter(name):
    text = VARIABLES + explod() + name.removeprefix("Explod ")
    quads = start(text, engine=Engine.IKEMEN, axis=(180, 400)).step()
    seen = IKEMEN[name]["corners"][0]
    assert len(quads) == (seen[0] != seen[1])  # The logger also recorded quads without width.
    assert all(abs(quad.corners - seen).max() <= 0.01 for quad in quads)


def test_ikemen_order_of_parameters():
    [seen] = (result for name, result in IKEMEN.items() if name.startswith("evaluation order"))
    keys = enumerate(("xangle", "yangle", "angle", "scale", "pos"), 2)
    text = explod(**{key: f"(var(0):=var(0)*10+{digit})*0" for digit, key in keys})
    before = controller("VarSet", v=0, value=1) + text
    assert value_of("var(0)", 1, before, engine=Engine.IKEMEN) == seen["value"]


@pytest.mark.parametrize("text", MUGEN)
def test_mugen_value(text):
    assert value_of(text, 1, VARIABLES) == pytest.approx(MUGEN[text], rel=1e-7, abs=0.001)
