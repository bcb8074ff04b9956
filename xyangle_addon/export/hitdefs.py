"""Making a helper's HitDefs act as a Projectile's does.

A ReversalDef must not take the helper into a state where it shows as a clone. Ikemen has a
parameter for that. In MUGEN a ReversalDef catches no `attr` that lacks a state type, but the engine
fills that in as soon as the attack touches a hurt box, even if it does not hit. So the HitDef is
then given anew, or withdrawn if it has made contact.

The helper awards the power itself. The engines would award it for a clash too, and MUGEN gives a
helper's `getpower` to whoever last had a helper in the same slot.
"""

from dataclasses import replace

from ..mugen.controllers import Controller, Parameters
from ..mugen.engine import Engine
from ..mugen.expression.build import Formula, assign, binary, call, formula, negation, nodes, parent
from ..mugen.expression.parser import parse_values
from ..mugen.expression.tree import Call, Redirect, Word
from ..mugen.parameters import keyword
from .helper_parts import LIVE_HITDEF, RESULT, RESULT_TIME, STARTER_LIVES, controller
from .options import Options

_KEY = "ignorereversaldef"
_IS_FILLED_IN = binary("=", call("HitDefAttr"), Word("SCA,AA,AP,AT"))


def as_projectile(
    own: list[Controller], options: Options
) -> tuple[list[Controller], list[Controller]]:
    """Returns the author's controllers with their HitDefs changed, and those for a contact."""
    # With an `ikemenversion`, an `attr` without a state type would pass through invulnerability.
    in_ikemen = options.target is Engine.IKEMEN or options.has_ikemenversion
    renewals: list[Controller] = []
    changed, power = [], formula(0)
    for number, each in enumerate(own, 1):
        parameters, is_live = dict(each.parameters), binary("=", LIVE_HITDEF, number)
        if each.kind.lower() == "hitdef":
            _, comma, kind = keyword(parameters, "attr").upper().partition(",")
            is_free = options.target is Engine.IKEMEN and kind.strip().startswith("H")
            power = call("cond", is_live, _power(parameters, is_free), power)
            # Unlike a trigger, a parameter is read only if the controller runs.
            parameters["getpower"] = nodes(binary("*", assign(LIVE_HITDEF, number), 0), 0)
            if keyword(parameters, _KEY) == "0":
                del parameters[_KEY]  # Older versions of Ikemen refuse the key in ZSS.
            elif in_ikemen:
                parameters.setdefault(_KEY, nodes(1))
            elif comma:
                parameters["attr"] = (Word(comma + kind),)
                again = {key: value for key, value in parameters.items() if key != "persistent"}
                due = [[is_live.node, _IS_FILLED_IN.node]]
                renewals.append(Controller("HitDef", due, again, label="Past counters"))
        changed.append(replace(each, parameters=parameters))
    return renewals + changed, _on_contact(power, withdraws=bool(renewals))


def _power(hitdef: Parameters, is_free: bool) -> Formula:
    """Returns its `getpower`, or else the stock default. In Ikemen that is 0 for a super."""
    given = parse_values(keyword(hitdef, "getpower") or keyword(hitdef, "damage") or "0")
    if "getpower" in hitdef:
        hit, *guarded = (call("floor", value) for value in given)
    else:
        hit, guarded = call("floor", given[0]) * (0 if is_free else 7) / 10, []
    return call("cond", call("MoveGuarded"), guarded[0] if guarded else hit / 2, hit)


def _on_contact(power: Formula, withdraws: bool) -> list[Controller]:
    """Returns the controllers that award the power, keep the result and end the HitDef."""
    is_new = binary("&&", LIVE_HITDEF, binary("=", call("MoveContact"), 1))
    on_player = call(
        "cond", call("NumTarget"), negation(Redirect(Call("target"), Call("IsHelper"))), 0
    )
    result = call("cond", is_new, call("cond", call("MoveGuarded"), 2, on_player), 0)
    award = controller("PowerAdd", result, "Power", value=power, ignorehitpause=1)
    award.assignments = [assign(RESULT, result)]
    # Like MoveContact, the result is forgotten when the starter changes state.
    time = call("cond", STARTER_LIVES, parent("Time"), 0)
    forget = controller("Null", 1, "For the move to ask", ignorehitpause=1)
    forget.assignments = [
        assign(RESULT, RESULT * binary(">=", time, RESULT_TIME)),
        assign(RESULT_TIME, time),
    ]
    spent = controller("ReversalDef" if withdraws else "Null", is_new, "Spent", ignorehitpause=1)
    spent.parameters |= {"reversal.attr": (Word(""),)} if withdraws else {}
    spent.assignments = [assign(LIVE_HITDEF, 0)]
    return [forget, award, spent]
