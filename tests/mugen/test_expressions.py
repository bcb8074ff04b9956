import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.messages import UserError
from xyangle_addon.mugen.expression.parser import MAX_NESTING, parse_expression, parse_values
from xyangle_addon.mugen.expression.printer import print_expression
from xyangle_addon.mugen.expression.tokens import most_tokens
from xyangle_addon.mugen.expression.tree import (
    PRECEDENCE,
    Binary,
    Call,
    Interval,
    Number,
    Piecewise,
    Redirect,
    Unary,
)

from .player import controller, start, value_of

LEAVES = st.one_of(
    st.integers(-999, 999).map(Number),
    st.floats(-1e9, 1e9).map(Number),
    st.sampled_from(["Time", "ScreenPos x"]).map(Call),
)


def branches(inner):
    variable = inner.map(lambda index: Call("fvar", (index,)))
    return st.one_of(
        st.builds(Binary, st.sampled_from(sorted(PRECEDENCE.keys() - {":="})), inner, inner),
        st.builds(Binary, st.just(":="), variable, inner),
        st.builds(Unary, st.sampled_from("!~"), inner),
        st.builds(Unary, st.just("-"), variable),
        st.builds(
            Interval, inner, inner, inner, st.sampled_from(["[]", "()", "[)"]), st.booleans()
        ),
        st.builds(Call, st.just("cond"), st.tuples(inner, inner, inner)),
        st.builds(Redirect, st.builds(Call, st.just("helper"), st.tuples(inner)), variable),
    )


@given(st.recursive(LEAVES, branches, max_leaves=20), st.booleans())
def test_what_is_printed_reads_back(tree, spaced):
    assert parse_expression(print_expression(tree, spaced)) == tree


@given(
    st.lists(
        st.sampled_from(
            [
                "1",
                "2.5",
                "(",
                ")",
                "[",
                "]",
                ",",
                "-",
                "!",
                "=",
                ":=",
                "**",
                '"',
                "x",
                "var",
                "root",
                "AnimElem",
                "é",
            ]
        )
    )
)
def test_any_tokens_parse_or_get_a_message(tokens):
    try:
        assert all(most_tokens(value) > 0 for value in parse_values(" ".join(tokens)))
    except UserError as error:
        assert str(error).startswith('"')


@given(st.lists(st.tuples(st.sampled_from("+-*/"), st.floats(0.25, 4)), min_size=1, max_size=30))
def test_each_step_is_rounded_to_single_precision(steps):
    text, expected = "1.1", np.float32(1.1)
    for operator, operand in steps:
        text = f"({text}){operator}{operand!r}"
        step = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}[operator]
        expected = step(expected, np.float32(operand))
    assert value_of(text) == expected


COEFFICIENTS = st.one_of(st.floats(-9, 9), st.integers(-2, 2))
PIECES = st.tuples(st.integers(-3, 3), st.lists(COEFFICIENTS, min_size=1, max_size=5))


@given(
    st.lists(st.tuples(st.integers(0, 6), PIECES), min_size=2, max_size=6),
    st.sampled_from(["Time", "(Time + 2) % 5", "Time - 1"]),
    st.booleans(),
)
def test_a_table_gives_the_same_bits_as_its_nodes(rows, clock, ordered):
    starts = [start for start, _ in rows]
    pieces = tuple((origin, *coefficients) for _, (origin, coefficients) in rows)
    node = Piecewise(parse_expression(clock), tuple(sorted(starts) if ordered else starts), pieces)
    text = f"({print_expression(node)})/3"
    for ticks in (1, 3, 4, 7):
        assert value_of(text, ticks) == value_of(text.replace("cond", "ifelse"), ticks)


@pytest.mark.parametrize("clock", ["Time", "200 - Time", "Time % 90"])
def test_a_long_table_gives_the_same_bits_on_every_tick(clock):
    pieces = ((0, 0.1, -0.37, 0.0013), (70, 5, 1e37), (0, 2), (150, -3.3, 0.7, 1e-5))
    text = print_expression(Piecewise(parse_expression(clock), (0, 70, 140, 145), pieces))
    table = controller("VarSet", fv=0, value=text)
    player = start(table + controller("VarSet", fv=1, value=text.replace("cond", "ifelse")))
    for _ in range(220):
        player.advance()
        assert player.root.fvars[0] == player.root.fvars[1] != 0


def test_commas_of_redirects_and_clauses_do_not_split_values():
    values = parse_values("helper(2), Pos X + 1, AnimElem = 2, >= 0, HitDefAttr = SC, NA, SP, 4")
    assert list(map(print_expression, values)) == [
        "(helper(2),Pos X)+1",
        "AnimElem=2,>=0",
        "HitDefAttr=SC,NA,SP",
        "4",
    ]


@pytest.mark.parametrize(
    ("text", "cost"),
    {
        "-1": 1,
        "1.5": 1,
        "ScreenPos x": 1,
        "MoveType = H": 1,
        "AnimElem = 2, >= 0": 1,
        "helper(7), Time": 1,
        "cond(1,2,3)": 1,
        "-Time": 2,
        "!Time": 2,
        "var(1)": 2,
        "parent, fvar(3)": 2,
        "NumExplod(1)": 2,
        "sin(1)": 2,
        "fvar(3) := 1": 3,
        "1 || 1": 3,
        "ifelse(1,2,3)": 4,
        "var(1+1) := 1": 5,
        "Time = [1,2]": 5,
    }.items(),
)
def test_costs_as_measured_in_mugen(text, cost):
    assert most_tokens(parse_expression(f"1 + ({text})")) == cost + 2


@given(
    st.lists(
        st.lists(st.integers(-3, 3), min_size=2, max_size=6).map(tuple), min_size=1, max_size=4
    ),
    st.sampled_from(["Time", "Time % 60"]),
)
def test_a_piecewise_is_never_counted_short(pieces, clock):
    node = Piecewise(parse_expression(clock), tuple(range(len(pieces))), tuple(pieces))
    node = Binary("*", node, Binary("+", Call("Time"), Call("Time")))
    assert most_tokens(node) >= most_tokens(parse_expression(print_expression(node)))


@pytest.mark.parametrize("opening", ["(", "abs(", "cond(0,1,", "ifelse(0,1,", "1*(", "cond("])
def test_nesting_plays_up_to_its_limit(opening):
    closing = ",1,1)" if opening == "cond(" else ")"
    depth = (MAX_NESTING - 1) // (2 if opening == "1*(" else 1)
    assert value_of(opening * depth + "1" + closing * depth) == 1
    with pytest.raises(UserError, match=f"more than {MAX_NESTING} deep"):
        parse_expression(opening * 100_000 + "1" + closing * 100_000)
