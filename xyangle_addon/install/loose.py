"""An effect as a folder of loose files, for authors who add it to the character themselves."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ..effect.encoding.storage import SpriteFormat
from ..effect.model import Effect
from ..export.options import Options
from ..files import writing
from ..messages import Message
from ..mugen.png import write_png
from ..mugen.sff.writer import NewSprite
from .disk.transaction import commit
from .exported_files import export_changes
from .ownership.installed import effect_name, find_installed
from .ownership.opening import open_character
from .ownership.slots import file_stem
from .ownership.workspace import real
from .placing.actions import Actions
from .placing.artwork import free_group, free_keys, gather_artwork
from .placing.chains import with_next_state
from .placing.depth import as_stored
from .placing.states import used_states
from .plan import Installed, action_facts, build_states, depth_notes, options_for, version_notes

FOR_SPRMAKE = SpriteFormat.OPAQUE_PALETTES
"""The files may go into an SFF of any 2.x version."""


def write_folder(
    effect: Effect,
    options: Options,
    folder: Path,
    def_path: Path | None = None,
    *,
    overwrite: bool = False,
) -> Installed:
    """PNGs, AIR text, states and a sprmake2 list. With a DEF, their numbers are free in it."""
    name, first = effect_name(options.name), options.first_anim
    workspace = open_character(def_path) if def_path else None
    definition = workspace.definition if workspace else None
    options = options_for(options, definition)
    if workspace:
        installed = find_installed(workspace, name)
        actions = Actions(workspace, installed)
        artwork, group = actions.gather(effect, first), actions.new_group(first)
        used = used_states(workspace, installed)
        options = with_next_state(workspace, options)
    else:
        given = {art.anim for art in effect.arts if art.anim is not None}
        artwork, group, used = gather_artwork(effect, first, given), free_group(first, ()), {}
    effect, artwork, suffering = as_stored(
        effect, artwork, SpriteFormat.EIGHT_BIT if options.eight_bit else FOR_SPRMAKE
    )
    state, export = build_states(effect, options, artwork, used)

    folder = real(Path(folder))
    stem = _stem(name, folder)
    keys = dict(zip(artwork.pictures, free_keys(group, ()), strict=False))
    sprites = [artwork.pictures[digest].as_sprite(key) for digest, key in keys.items()]
    files = {
        _png_name(stem, sprite): write_png(sprite.picture.samples, sprite.picture.palette)
        for sprite in sprites
    }
    if artwork.frames:
        files[f"{stem}.air"] = _text(artwork.air_lines(keys))
    if sprites:
        files[f"{stem}-sff.def"] = _text(_sprite_list(stem, sprites))
    files[f"{stem}.{options.format.value}"] = export.data
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    paths = {folder / file: data for file, data in files.items()}
    changes = export_changes(paths, overwrite=overwrite)
    backup = commit(changes, folder)
    report = Message(
        'Wrote "{name}" to "{folder}" as state {state}.', name=name, folder=folder, state=state
    )
    notes = [*export.notes, *depth_notes(suffering), *version_notes(definition, options, export)]
    changed, facts = [change.path for change in changes], action_facts(effect, artwork)
    return Installed(export, state, artwork.anims, changed, backup, report, notes, facts=facts)


def _stem(name: str, folder: Path) -> str:
    """The prefix keeps the files apart from a character's own, should `folder` be theirs.

    Windows takes names that differ only in letter case for the same, so the later gets a hash.
    """
    plain, hashed = (f"xyangle_{file_stem(name, with_hash=each)}" for each in (False, True))
    stems = set()
    with suppress(OSError):
        stems = {path.stem for path in folder.iterdir() if path.suffix in (".cns", ".zss")}
    is_taken = plain not in stems and plain.lower() in map(str.lower, stems)
    return hashed if is_taken or hashed in stems else plain


def _sprite_list(stem: str, sprites: Sequence[NewSprite]) -> list[str]:
    return [
        f"; In this folder, run: sprmake2 {stem}-sff.def",
        "; Or copy [Option] and [Sprite] to the end of the character's own list, and the PNGs",
        "; beside it. Either way it takes the sprmake2 of MUGEN 1.1.",
        "[Output]",
        f"filename = {stem}.sff",
        "",
        "[Option]",
        "sprite.compress.32 = png32",
        "sprite.compress.8 = rle8",
        "sprite.autocrop = 0",
        "sprite.removecolors = -1",
        "pal.reversepng = 0",
        "sprite.usepal = -1",
        "",
        "[Sprite]",
        *(
            "{},{}, {}, {},{}".format(*sprite.key, _png_name(stem, sprite), *sprite.axis)
            for sprite in sprites
        ),
    ]


def _png_name(stem: str, sprite: NewSprite) -> str:
    return f"{stem}_{sprite.key[0]}-{sprite.key[1]}.png"


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\r\n" for line in lines).encode("ascii")
