"""Keeping a ReversalDef from taking a helper into a state where it shows as a clone.

Ikemen has a parameter for that. In MUGEN a ReversalDef catches no `attr` that lacks a state type,
but the engine fills that in as soon as the attack touches a hurt box, even if it does not hit.
So the HitDef is then given anew, or withdrawn if it has made contact.
"""

from dataclasses import replace

from ..mugen.controllers import Controller
from ..mugen.engine import Engine
from ..mugen.expression.build import assign, binary, call, nodes
from ..mugen.expression.printer import print_expression
from ..mugen.expression.tree import Word
from ..mugen.parameters import keyword
from .helper_parts import LIVE_HITDEF, controller
from .options import Options

_KEY = "ignorereversaldef"
_IS_FILLED_IN = binary("=", call("HitDefAttr"), Word("SCA,AA,AP,AT"))


def past_reversals(own: list[Controller], options: Options) -> list[Controller]:
    """Returns the author's controllers with their HitDefs changed, after those that this needs."""
    # With an `ikemenversion`, an `attr` without a state type would pass through invulnerability.
    in_ikemen = options.target is Engine.IKEMEN or options.has_ikemenversion
    renewals: list[Controller] = []
    changed = []
    for each in own:
        parameters = dict(each.parameters)
        if each.kind.lower() == "hitdef":
            _, comma, kind = keyword(parameters, "attr").upper().partition(",")
            number = 0
            if keyword(parameters, _KEY) == "0":
                del parameters[_KEY]  # Older versions of Ikemen refuse the key in ZSS.
            elif in_ikemen:
                parameters.setdefault(_KEY, nodes(1))
            elif comma:
                parameters["attr"], number = (Word(comma + kind),), len(renewals) + 1
                due = nodes(binary("=", LIVE_HITDEF, number), _IS_FILLED_IN)
                again = {key: value for key, value in parameters.items() if key != "persistent"}
                renewals.append(Controller("HitDef", [[*due]], again, label="Past counters"))
            if not in_ikemen:  # Unlike a trigger, a parameter is read only if the controller runs.
                mark, distance = assign(LIVE_HITDEF, number), parameters["guard.dist"][0]
                text = f"({print_expression(mark)})*0+{print_expression(distance)}"
                parameters["guard.dist"] = (Word(text),)
        changed.append(replace(each, parameters=parameters))
    spent = controller("ReversalDef", LIVE_HITDEF, "Withdraw the HitDef", ignorehitpause=1)
    spent.triggers[0].append(binary("=", call("MoveContact"), 1).node)
    spent.parameters["reversal.attr"], spent.assignments = (Word(""),), [assign(LIVE_HITDEF, 0)]
    return [spent] * bool(renewals) + renewals + changed
