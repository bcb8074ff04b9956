"""MUGEN 1.1's controllers, and which parameters of those that draw or move are expressions."""

from collections.abc import Sized

from ..messages import Message
from .controllers import Parameters
from .expression.tree import Number, Word

CONTROLLERS = frozenset(
    """afterimage afterimagetime allpalfx angleadd angledraw anglemul angleset appendtoclipboard
    assertspecial attackdist attackmulset bgpalfx bindtoparent bindtoroot bindtotarget changeanim
    changeanim2 changestate clearclipboard ctrlset defencemulset destroyself displaytoclipboard
    envcolor envshake explod explodbindtime fallenvshake forcefeedback gamemakeanim gravity helper
    hitadd hitby hitdef hitfalldamage hitfallset hitfallvel hitoverride hitvelset lifeadd lifeset
    makedust modifyexplod movehitreset nothitby null offset palfx parentvaradd parentvarset pause
    playerpush playsnd posadd posfreeze posset poweradd powerset projectile remappal removeexplod
    reversaldef screenbound selfstate sndpan sprpriority statetypeset stopsnd superpause targetbind
    targetdrop targetfacing targetlifeadd targetpoweradd targetstate targetveladd targetvelset
    trans turn varadd varrandom varrangeset varset veladd velmul velset victoryquote width
    zoom""".split()  # noqa: SIM905
)
KEYWORDS = frozenset(
    """flag flag2 flag3 movetype physics postype projection space statetype trans
    type""".split()  # noqa: SIM905
)
"""Keys whose value is a word."""
TURN_BLACK = ("add", "add1", "addalpha")
"""The kinds of `trans` that MUGEN draws black after a ModifyExplod that does not repeat them."""
FIRST_OWN_STATE = 200
"""States below this are standing, walking and the like, and those that run on every tick."""
VARIABLE_SETTERS = ("varset", "varadd", "parentvarset", "parentvaradd")

EVERY_TICK = (-3, -2, -1)
"""The states that a character runs on every tick, in this order."""

_EXPLOD = """accel anim angle bindid bindtime facing id ontop pausemovetime pos random removetime
    scale sprpriority supermovetime vel vfacing xangle yangle"""
_PAIRS = ("accel", "pos", "random", "scale", "vel", "velset")
_NUMERIC = {
    kind: frozenset(keys.split())
    for kinds, keys in {
        "statedef": "anim ctrl sprpriority velset",
        "explod modifyexplod": _EXPLOD,
        "removeexplod": "id",
        "helper": "facing id pausemovetime pos stateno supermovetime",
        "changestate selfstate": "anim ctrl value",
        "changeanim": "elem value",
        "angledraw": "scale value",
        "angleadd anglemul angleset sprpriority": "value",
        "posadd posset veladd velmul velset": "x y",
        "bindtoparent bindtoroot": "facing pos time",
        " ".join(VARIABLE_SETTERS): "fv v value",
    }.items()
    for kind in kinds.split()
}


def most_values(kind: str, key: str) -> int:
    """Returns how many expressions the key takes, or 0 if unknown: MUGEN ignores stray keys."""
    if key in _NUMERIC.get(kind, ()) or (kind in VARIABLE_SETTERS and key.endswith(")")):
        return 2 if key in _PAIRS else 1
    return 0


def too_many(values: Sized, most: int) -> Message:
    return Message(
        "This line has {count} values, and MUGEN takes {most}. Look for a stray comma.",
        count=len(values),
        most=most,
    )


def constant(parameters: Parameters, key: str) -> float | None:
    """Returns the key's first value, if that is a plain number."""
    node = parameters.get(key, (None,))[0]
    return node.value if isinstance(node, Number) else None


def keyword(parameters: Parameters, key: str) -> str:
    """Returns the word that a key is set to, in lower case, or "" if there is none."""
    word = parameters.get(key, (None,))[0]
    return word.text.lower() if isinstance(word, Word) else ""
