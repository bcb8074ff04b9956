"""The triggers of MUGEN 1.1, by the form in which each is written. All names are lower case."""

import re


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


PLAIN = _names(
    """ailevel alive anim animtime backedge backedgebodydist backedgedist bottomedge camerazoom
    canrecover ctrl drawgame e facing frontedge frontedgebodydist frontedgedist gameheight gametime
    gamewidth hitcount hitfall hitover hitpausetime hitshakeover id inguarddist ishometeam leftedge
    life lifemax lose loseko losetime matchno matchover movecontact moveguarded movehit
    movereversed numenemy numpartner numproj p2life p2stateno palno pi power powermax prevstateno
    random rightedge roundno roundsexisted roundstate screenheight screenwidth stateno statetime
    teamside tickspersecond time topedge uniqhitcount win winko winperfect wintime"""
)
WITH_AXIS = _names("camerapos hitvel p2bodydist p2dist parentdist pos rootdist screenpos vel")
WITH_FIELD = _names("const gethitvar stagevar")
WITH_OPTIONAL_ID = _names("ishelper numexplod numhelper numtarget")
WITH_ARGUMENT = _names(
    """abs acos animelemno animelemtime animexist asin atan ceil const240p const480p const720p cos
    exp floor fvar ln numprojid playeridexist projcanceltime projcontacttime projguardedtime
    projhittime selfanimexist sin sysfvar sysvar tan var"""
)
REDIRECTS = _names("enemy enemynear helper parent partner playerid root target")
ANY_REDIRECTS = REDIRECTS | _names("helperindex p2 player playerindex stateowner")
"""The redirects of both engines."""
GIVE_FLOATS = _names("acos asin atan cos e exp fvar ln log pi sin sysfvar tan") | {
    f"{name} {axis}" for name in ("pos", "screenpos", "vel") for axis in "xy"
}
NEED_VERSION_1_1 = _names(
    "backedge bottomedge camerazoom frontedge leftedge rightedge screenheight screenwidth topedge"
)
"""MUGEN refuses these in a character with an older `mugenversion`."""
VARIABLES = _names("var fvar sysvar sysfvar")

# These stand only in a clause such as `MoveType = H`, which is one operand.
COMPARED_WITH_TEXT = _names("authorname command name p1name p2name p3name p4name stagevar")
COMPARED_WITH_WORD = {
    **dict.fromkeys(("movetype", "p2movetype"), ("A", "I", "H")),
    **dict.fromkeys(("statetype", "p2statetype"), ("S", "C", "A", "L")),
    "teammode": ("Single", "Simul", "Turns"),
}
_CLAUSES = {*COMPARED_WITH_TEXT, *COMPARED_WITH_WORD, "animelem", "hitdefattr", "timemod"}
_PROJECTILE_CLAUSE = re.compile(r"proj(contact|guarded|hit)(?!time).*")

ARGUMENT_COUNTS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(PLAIN, (0,)),
    **{f"{name} {axis}": (0,) for name in WITH_AXIS for axis in "xy"},
    **dict.fromkeys(WITH_OPTIONAL_ID, (0, 1)),
    **dict.fromkeys(WITH_ARGUMENT | {"const", "gethitvar"}, (1,)),
    "log": (2,),
    "cond": (3,),
    "ifelse": (3,),
}


def starts_clause(name: str) -> bool:
    return name in _CLAUSES or (name[:4] == "proj" and bool(_PROJECTILE_CLAUSE.fullmatch(name)))
