"""A small character to install into, and effects to install."""

import numpy as np

from xyangle_addon.effect.model import Art, Cel, Effect, Sprite
from xyangle_addon.install.disk.backups import BACKUP_FOLDER, MANIFEST
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.text import read_text, sections

from ..mugen.sff.samples import SPRMAKE2

STATE = "[Statedef {0}]\n[State {0}]\ntype = Null\ntrigger1 = 1\n"
TEXTS = {
    "hero.def": '; 表示ソ\n[Info]\nname = "Hero"\nmugenversion = 1.1\n\n[Files]\ncmd = hero.cmd\n'
    "cns = hero.cns\nst = hero.cns ; 能力\nstcommon = common1.cns\nsprite = hero.sff\n"
    "anim = hero.air\n",
    "hero.air": "; 立ち\n[Begin Action 0]\n0,0, 0,0, -1\n\n[Begin Action 7000]\n7000,0, 0,0, 5\n",
    "hero.cns": "[Data]\nlife = 1000\n; 技\n" + STATE.format(7000),
    "hero.cmd": '[Command]\nname = "a"\ncommand = a\n' + STATE.format(-1),
}


def make_character(folder, encoding="cp932", newline="\r\n", ending=None):
    """It has state, anim and a missing sprite 7000, the numbers that an effect tries first."""
    folder.mkdir(parents=True)
    for name, text in TEXTS.items():
        text = text if ending is None else text.rstrip("\n") + ending
        (folder / name).write_bytes(text.replace("\n", newline).encode(encoding))
    (folder / "hero.sff").write_bytes(SPRMAKE2.read_bytes())
    return folder / "hero.def"


def change(path, old, new):
    data = path.read_bytes()
    assert old in data
    path.write_bytes(data.replace(old, new, 1))


def picture(seed):
    return np.random.default_rng(seed).integers(1, 256, (6, 8, 4), np.uint8)


def art(seed, axis=(4, 3), cels=1, anim=None):
    frames = [Cel(picture(seed + 100 * n), 3 if cels > 1 else -1) for n in range(cels)]
    return Art(f"絵 {seed}", (8, 6), axis, anim, frames if cels else ())


def effect(*arts, ticks=4):
    sprites = [
        Sprite(
            f"plane {n}",
            shown,
            np.tile(np.eye(3), (ticks, 1, 1)),
            np.ones((ticks, 2)),
            np.arange(ticks)[:, None] * (1.0, 0, 0) + (20.0 * n, -50, 0),
            np.ones(ticks),
            np.ones(ticks, bool),
        )
        for n, shown in enumerate(arts)
    ]
    return Effect(sprites, np.arange(ticks, dtype=float))


def contents(folder):
    """Every file but the backups, whose manifest may have been copied back with the rest."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in files
        if BACKUP_FOLDER not in path.parts and path.name != MANIFEST
    }


def assert_loads(def_path):
    """What MUGEN asks: each listed file is there, and each state file has a section."""
    character = Character(def_path)
    assert not character.definition.missing_state_files
    assert all(sections(read_text(path)) for path in character.definition.state_files)
    assert character.first_frame(0)
    for key in character.sff.sprites:
        character.pixels(key)
