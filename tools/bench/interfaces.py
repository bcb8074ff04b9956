"""What an author waits for, through the operators, the command line and the library.

Command-line times are of a whole process, so they include starting Python or Blender.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from xyangle_addon.blender.importing.panel import import_settings
from xyangle_addon.blender.ui.thumbnails import Thumbnails
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.check import check_text
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup
from xyangle_addon.mugen.sff.writer import NewSprite, new_sff
from xyangle_addon.mugen.text import read_text

from .. import archive
from ..demo.character import sprites, write_character
from ..host import ROOT, Argument, output
from ..inside import open_example
from .measure import MEGABYTE, Bench, duration, row, stopwatch
from .scenes import keyed_planes
from .targets import export_effect

STATE = 7000
LIST_ROWS = 12

context: Any = bpy.context


def operator(name: str, /, **properties: object) -> None:
    result = getattr(bpy.ops.xyangle, name)(**properties)  # type: ignore[attr-defined]
    assert result == {"FINISHED"}, f"{name}: {result}"


def command(*words: Argument) -> None:
    code = "import sys; from xyangle_addon.cli import main; sys.exit(main())"
    output(sys.executable, "-c", code, *words, cwd=ROOT)


def export_command(bench: Bench) -> partial[Any]:
    """`xyangle export` for the scene as it is now."""
    blend = bench.folder / "scene.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(blend))
    if not bpy.app.binary_path:
        return partial(command, "export", blend)
    install = ("-c", "extension", "install-file", "-r", "user_default", "-e")
    output(bpy.app.binary_path, *install, archive.write_zip(bench.folder))
    return partial(output, bpy.app.binary_path, blend, "-c", "xyangle", "export")


def small_and_large() -> Iterator[str]:
    for name, make in (
        ("the cube", partial(open_example, "cube")),
        ("64 planes by 600 ticks", partial(keyed_planes, 64, 600, seed=1)),
    ):
        make()
        settings = context.scene.xyangle
        settings.self_contained, settings.find_free_state, settings.state = True, False, STATE
        yield name


def export(bench: Bench) -> None:
    path = bench.folder / "effect.cns"
    for name in small_and_large():
        bench.show_times(
            f"Export of {name}",
            library=partial(export_effect, bench.folder),
            operator=partial(operator, "export", filepath=str(path)),
            command_line=partial(export_command(bench), "--out", path),
        )


def play(definition: Path, ticks: int) -> None:
    for _ in Player(make_content(character=Character(definition)), Setup(), STATE).play(ticks):
        pass


def playback(bench: Bench) -> None:
    for index, name in enumerate(small_and_large()):
        definition, path = write_character(bench.folder / str(index)), bench.folder / "effect.cns"
        operator("choose_character", filepath=str(definition))
        (exporting,) = bench.seconds(partial(operator, "export", filepath=str(path)))
        operator("export_to_character")
        ticks = context.scene.frame_end
        bench.show_times(f"Engine view of {name}", operator=partial(operator, "engine_view"))
        operator("close_engine_view")
        bench.show_times(
            f"`check` of {name} ({path.stat().st_size / 1000:.0f} kB)",
            library=partial(check_text, read_text(path)),
            command_line=partial(command, "check", path),
        )
        options = ("--state", str(STATE), "--ticks", str(ticks), "--engine", "mugen", "--json")
        bench.show_times(
            f"`play` of {name}",
            library=partial(play, definition, ticks),
            command_line=partial(command, "play", definition, *options),
        )
        import_settings(context).max_ticks = ticks
        seconds = stopwatch(partial(operator, "import_state", state=STATE))
        measured = f"{seconds / exporting:.1f}x its export ({duration(seconds)})"
        row(f"Import of {name}", measured, *(("2x", seconds <= 2 * exporting) if index else ()))


def enlarge(definition: Path, count: int) -> None:
    """Adds actions of one sprite each: 256 by 256 of noise, which is 0.26 MB."""
    random = np.random.default_rng(0)
    noise = (random.integers(0, 256, (256, 256, 4), np.uint8) for _ in range(count))
    added = [NewSprite.from_pixels((2000, n), (128, 128), art) for n, art in enumerate(noise)]
    definition.with_suffix(".sff").write_bytes(new_sff([*sprites(), *added]))
    with open(definition.with_suffix(".air"), "a", encoding="ascii", newline="\r\n") as air:
        air.writelines(f"\n[Begin Action {2000 + n}]\n2000,{n}, 0,0, -1\n" for n in range(count))


def open_sprite_list(definition: Path) -> None:
    """Its last page of thumbnails, as the dialog would ask for them."""
    thumbnails = Thumbnails(Character(definition))
    for anim in list(thumbnails.character.actions)[-LIST_ROWS:]:
        thumbnails.icon(anim)
    thumbnails.close()


def character(bench: Bench) -> None:
    for count in (0, 765):
        definition = write_character(bench.folder / str(count))
        enlarge(definition, count)
        name = f"a {definition.with_suffix('.sff').stat().st_size / MEGABYTE:.1f} MB SFF"
        open_example("drill")
        context.scene.xyangle.effect_name = "drill"
        bench.show_times(
            f"Sprites of {name}",
            choosing_the_character=partial(operator, "choose_character", filepath=str(definition)),
            a_page_of_the_list=partial(open_sprite_list, definition),
        )
        bench.show_times(
            f"Installing the drill into {name}",
            operator=partial(operator, "export_to_character"),
            again_unchanged=partial(operator, "export_to_character"),
            removing=partial(operator, "remove_from_character", name="drill"),
            command_line=partial(export_command(bench), "--into", definition),
            removing_there=partial(command, "remove", definition, "drill"),
        )
