"""What the first release wrote. Its files carry no seal, so they are known by their shape."""

import re

from ...mugen.text import split_lines

OUR_COMMENT = re.compile(
    r"""[;#][ ](
        XYangle[ ]effect[ ].*[ ]ticks(,[ ]looping)?\.
      | For[ ].*[ ]with[ ]a[ ]localcoord[ ]width[ ]of[ ][0-9.e+]+\.
      | y1,[ ]x2,[ ]y3[ ]go[ ]in[ ].*\)\. | y1[ ]=[ ]\S+[ ]x2[ ]=[ ]\S+[ ]y3[ ]=[ ]\S+
      | Paste[ ]it[ ]into[ ]a[ ]state\. | Start[ ]it[ ]with: | ---[ ].*[ ]axis[ ]at[ ]\S+
      | \[State[ ]0,[ ].*\] | type[ ]=[ ]Helper | (trigger1[ ]=|if)[ ]Time[ ]=[ ]0([ ]\{)?
      | [ ]*(helper\{.* | \} | (stateno|id|postype|pos|ownpal|\w+movetime)([ ]=|:)[ ].*)
    )""",
    re.VERBOSE,
)
_KEYS = (
    "id|anim|postype|bindtime|removetime|removeongethit|ignorehitpause|ownpal|pausemovetime|"
    "supermovetime|projection|focallength|pos|scale|[xy]?angle|sprpriority|trans|alpha"
)
_HOUSEKEEPING = (
    "Remember who started it|Each tick|Leave nothing behind|Unseen|Untouchable|Not in the way|"
    "The end|Follow|On to more sprites|Next tick"
)
_CNS_LINE = re.compile(
    rf"\[State [0-9]+, (?:{_HOUSEKEEPING}|(?P<label>.*))\]"
    r"|\[Statedef (?P<state>[0-9]+)\]|physics = N|ctrl = 0"
    r"|type = (A|Null|(Modify|Remove)?Explod|AssertSpecial|NotHitBy|PlayerPush|DestroySelf"
    r"|BindToParent|ChangeState)|flag = invisible|flag2 = noshadow|time = 1000000000"
    rf"|value = (SCA|(?P<onward>[0-9]+))|(trigger([0-9]+|all)|{_KEYS}) = [^;]+"
)
_ZSS_LINE = re.compile(
    r"\[StateDef (?P<state>[0-9]+); physics: N;( type: A; ctrl: 0;)?\]|if [^#]+ \{|\}"
    rf"|f?var\([0-9]+\):=[^#]+;|({_KEYS}): [^#]+;|changeState\{{value: (?P<onward>[0-9]+)\}}"
    r"|(explod|modifyExplod|removeExplod|assertSpecial|notHitBy|playerPush|destroySelf"
    r"|bindToParent)\{([^#]*\})?"
)
_LOOSE_AIR = re.compile(
    r"(; .*\n\[Begin Action [0-9]+\]\n([0-9]+,[0-9]+, 0,0, \S+ ;#\w{16}\n)++)++"
)
_LOOSE_LIST = re.compile(
    r"; In this folder, run: sprmake2 .*\n(;.*\n){2}\[Output\]\nfilename = xyangle_.*\n\n"
    r"\[Option\]\nsprite.compress.32 = png32\nsprite.autocrop = 0\nsprite.usepal = -1\n\n"
    r"\[Sprite\]\n([0-9]+,[0-9]+, xyangle_\S+\.png, \S+\n)++"
)


def is_export(text: str) -> bool:
    """A number that was changed by hand does not show. Anything that was added does."""
    lines = [line.strip() for line in split_lines(text)]
    if lines[0][1:].startswith(" XYangle effect "):
        return _is_code(lines, _ZSS_LINE if lines[0][0] == "#" else _CNS_LINE)
    plain = "\n".join(lines).rstrip() + "\n"
    return bool(_LOOSE_AIR.fullmatch(plain) or _LOOSE_LIST.fullmatch(plain))


def _is_code(lines: list[str], shape: re.Pattern[str]) -> bool:
    sprite, onward, is_first_state = None, None, "Start it with:" in (s[2:] for s in lines[:4])
    for line in filter(None, lines):
        if OUR_COMMENT.fullmatch(line):
            sprite = line[6:].rpartition(": anim ")[0] if line[2:6] == "--- " else sprite
            continue
        if not (found := shape.fullmatch(line)):
            return False
        parts = found.groupdict()
        if parts.get("label") not in (None, sprite):
            return False
        if parts["state"] and not is_first_state and parts["state"] != onward:
            return False
        onward, is_first_state = parts["onward"] or onward, is_first_state and not parts["state"]
    return True
