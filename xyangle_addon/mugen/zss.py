"""Making a CNS controller fit for ZSS, where Ikemen refuses what it would pass over in CNS."""

import re
from dataclasses import replace

from .controllers import Controller
from .expression.tree import Word
from .parameters import keyword

_TABLE = """
afterimage: alpha framegap length paladd palbright palcolor palcontrast palhue palinvertall
  palinvertblend palmul palpostbright time timegap trans
afterimagetime: time value
allpalfx palfx: add color hue invertall invertblend mul sinadd sincolor sinhue sinmul time
angleadd anglemul angleset: value xangle yangle
angledraw: scale value xangle yangle
appendtoclipboard displaytoclipboard: params text
assertspecial: enabled flag flag2 flag3 flag4 flag5 flag6 flag7 flag8
attackdist: depth height value width
attackmulset: damage dizzypoints guardpoints redlife value
bgpalfx: add color hue id index invertall invertblend mul sinadd sincolor sinhue sinmul time
bindtoparent bindtoroot: facing pos time
bindtotarget: id index pos posz time
clearclipboard fallenvshake gravity hitfalldamage hitfallvel movehitreset turn:
ctrlset hitadd lifeset posfreeze poweradd powerset victoryquote: value
defencemulset: multype onhit value
envcolor: time under value
envshake: ampl decay dir diradd freq mul phase time
explod modifyexplod: accel alpha angle anim animelem animelemtime animfreeze animplayerno bindid
  bindtime facing focallength friction hidewithbars id layerno ontop ownpal pausemovetime pos
  postype projection random reflection remappal removeonchangestate removeongethit removetime scale
  shadow space spriteplayerno sprpriority supermove supermovetime syncid synclayer syncparams trans
  under vel velocity vfacing window xangle xshear yangle
explodbindtime: id time value
forcefeedback: ampl freq hi lo self time waveform
gamemakeanim: pos random under value
helper: clsnproxy extendsmap facing helpertype id immortal inheritchannels inheritjuggle keyctrl
  kovelocity name ownclsnscale ownpal ownprojectile pausemovetime pos postype preserve remappal
  size.air.back size.air.front size.depth size.ground.back size.ground.front size.head.pos
  size.height size.mid.pos size.proj.doscale size.pushfactor size.shadowoffset size.weight
  size.xscale size.yscale standby stateno supermovetime
hitby nothitby: attr playerid playerno slot stack time value value2
hitdef projectile reversaldef: affectteam air.animtype air.cornerpush.veloff air.fall air.hittime
  air.juggle air.type air.velocity airguard.cornerpush.veloff airguard.ctrltime airguard.velocity
  animtype attack.depth attr chainid crouch.friction damage dizzypoints down.bounce
  down.cornerpush.veloff down.hittime down.recover down.recovertime down.velocity envshake.ampl
  envshake.decay envshake.dir envshake.diradd envshake.freq envshake.mul envshake.phase
  envshake.time fall fall.animtype fall.damage fall.envshake.ampl fall.envshake.dir
  fall.envshake.freq fall.envshake.mul fall.envshake.phase fall.envshake.time fall.kill fall.recover
  fall.recovertime fall.xvelocity fall.yvelocity fall.zvelocity forcecrouch forcenofall forcestand
  getpower givepower ground.cornerpush.veloff ground.hittime ground.slidetime ground.type
  ground.velocity guard.cornerpush.veloff guard.ctrltime guard.dist guard.dist.depth
  guard.dist.height guard.dist.width guard.hittime guard.kill guard.pausetime guard.slidetime
  guard.sparkangle guard.sparkno guard.sparkscale guard.velocity guardflag guardpoints guardsound
  guardsound.channel hitflag hitonce hitsound hitsound.channel id ignorereversaldef keepstate kill
  maxdist mindist missonoverride nochainid numhits p1facing p1getp2facing p1sprpriority p1stateno
  p2clsncheck p2clsnrequire p2facing p2getp1state p2sprpriority p2stateno pausetime priority redlife
  score snap sparkangle sparkno sparkscale sparkxy sprpriority stand.friction teamside
  unhittabletime xaccel yaccel zaccel
hitfallset: value xvel yvel
hitoverride: attr forceair forceguard guardflag guardflag.not keepstate slot stateno time
hitvelset posadd posset veladd velmul velset: x y z
lifeadd: absolute kill value
makedust: pos pos2 spacing
modifyexplod: index interpolation
offset: x y
parentvaradd parentvarset varadd varset: fv sysfv sysv v value
pause: endcmdbuftime movetime pausebg time
playerpush: affectteam priority value
playsnd: abspan channel freqmul loop loopcount loopend loopstart lowpriority pan priority
  startposition stoponchangestate stopongethit value volume volumescale
projectile: accel offset ownpal pausemovetime postype projangle projanim projcancelanim
  projclsnangle projclsnscale projdepthbound projedgebound projfocallength projheightbound
  projhitanim projhits projid projlayerno projmisstime projpriority projprojection projreflection
  projremanim projremove projremovetime projscale projshadow projsprpriority projstagebound
  projwindow projxangle projxshear projyangle remappal remvelocity supermovetime velmul velocity
remappal: dest source
removeexplod: id index
reversaldef: reversal.attr reversal.guardflag reversal.guardflag.not
screenbound: movecamera stagebound value
sndpan: abspan channel pan
sprpriority: layerno value
statetypeset: movetype physics statetype value
stopsnd: channel
superpause: anim brightness darken endcmdbuftime movetime p2defmul pausebg pos poweradd sound time
  unhittable
targetbind: id index pos time
targetdrop: excludeid keepone
targetfacing targetpoweradd targetstate: id index value
targetlifeadd: absolute dizzy id index kill redlife value
targetveladd targetvelset: id index x y z
trans: alpha trans
varrandom: range v
varrangeset: first fvalue last value
width: edge player value
zoom: camerabound endlag lag pos scale stagebound time
"""
"""MUGEN's controllers, and the keys that Ikemen GO knew for them in July 2026."""
_ROWS = [[part.split() for part in row.split(":")] for row in re.split(r"\n(?! )", _TABLE.strip())]
_FOR_ALL = ("ignorehitpause", "persistent", "redirectid")
_PREFIXED = {
    "palfx.": ("explod", "hitdef", "modifyexplod", "projectile", "reversaldef"),
    "afterimage.": ("explod", "modifyexplod", "projectile"),
}
"""The controllers that also take the keys of PalFX or AfterImage, with this before them."""
_ONLY_IKEMENS = ("interpolation.", "map.", "shader")
_REACTIONS = ("Light", "Medium", "Hard", "Back", "Up", "DiagUp")
_WORDS = {
    **dict.fromkeys(("animtype", "air.animtype", "fall.animtype"), _REACTIONS),
    **dict.fromkeys(("ground.type", "air.type"), ("High", "Low", "Trip", "None")),
    "postype": ("p1", "front", "back", "left", "right", "none"),
}
"""In CNS the first letter of these is enough, and authors write `Med` or `Middle`."""


def for_zss(controller: Controller) -> tuple[Controller, list[str]]:
    """Returns it with its words spelt out, and the keys left out as Ikemen would ignore them."""
    kind, written = controller.kind.lower(), controller.parameters
    unused = {
        "alpha": "trans" not in written,
        "value2": "value" in written,
        "velocity": "vel" in written,
    }
    unknown = [key for key in written if unused.get(key) or not _is_known(kind, key)]
    parameters = {key: value for key, value in written.items() if key not in unknown}
    for key in parameters:
        text = keyword(written, key)
        if key == "postype" and text.startswith("p2"):
            parameters[key] = (Word("p2"),)
        elif word := next((w for w in _WORDS.get(key, ()) if w[0].lower() == text[:1]), None):
            parameters[key] = (Word(word),)
        elif key.endswith("attr") or (kind.endswith("hitby") and key.startswith("value")):
            states, *attacks = (part.strip() for part in text.upper().split(","))
            parameters[key] = (Word(", ".join([states, *(each[:2] for each in attacks if each)])),)
    return replace(controller, parameters=parameters), unknown


def _is_known(kind: str, key: str) -> bool:
    """Null takes any key, and a controller that only Ikemen has was written for it."""
    rows = [keys for kinds, keys in _ROWS if kind in kinds]
    for prefix, kinds in _PREFIXED.items():
        if kind in kinds and key.startswith(prefix):
            return _is_known(prefix[:-1], key.removeprefix(prefix))
    is_special = key in _FOR_ALL or key.startswith(_ONLY_IKEMENS)
    is_variable = key.endswith(")") and kind.endswith(("varset", "varadd"))
    return not rows or is_special or is_variable or any(key in keys for keys in rows)
