"""Whatever mix of exports, removals and other editors' saves, the author loses nothing."""

import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.export.options import Options
from xyangle_addon.install.installer import install, installed_effects, remove
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.sff.writer import NewSprite

from ..mugen.sff.samples import stored
from . import editors
from .characters import assert_loads, change, contents, effect, make_character, picture
from .editors import lines_of

TEXT_EDITORS = {
    "strip": editors.strip_comments,
    "strip lines": editors.strip_comment_lines,
    "strip trailing": editors.strip_trailing_comments,
    "respace": editors.respace,
}
NAMES = st.sampled_from(["ring", "Ring", "光"])
EXPORT = st.tuples(st.just("export"), NAMES, st.lists(st.integers(1, 4), min_size=1, max_size=3))
STEPS = st.one_of(
    EXPORT,
    st.tuples(st.just("remove"), NAMES),
    st.tuples(st.just("save"), st.sampled_from(sorted(TEXT_EDITORS)), st.sampled_from("ads")),
    st.tuples(st.just("sort"), st.booleans()),
    st.tuples(st.sampled_from(["add_action", "add_state", "add_sprite", "crop", "rename"])),
)


class History:
    """The character, and a twin to which only the author's changes are made."""

    def __init__(self, folder, full_slots):
        self.hero, self.twin = (make_character(folder / name) for name in ("hero", "twin"))
        self.effects, self.serial = {}, 0
        for definition in self.both if full_slots else ():
            slots = b"".join(b"st%d = hero.cns\r\n" % slot for slot in range(10))
            change(definition, b"stcommon", slots + b"stcommon")

    @property
    def both(self):
        return self.hero, self.twin

    def export(self, name, seeds):
        arts = {editors.bordered(seed): seed for seed in seeds}
        done = self.ours(install, effect(*arts), Options(name=name), self.hero)
        self.effects[name] = done.state, {done.anims[art]: seed for art, seed in arts.items()}

    def remove(self, name):
        if self.effects.pop(name, None):
            self.ours(remove, self.hero, name)

    def ours(self, job, *arguments):
        """It needs no consent, and the author's lines and sprites keep their bytes and order."""
        before = self.authors_bytes()
        done = job(*arguments)
        assert self.authors_bytes() == before
        return done

    def authors_bytes(self):
        texts = {}
        for suffix in (".def", ".air", ".cmd"):
            theirs = set(lines_of(self.twin.with_suffix(suffix))) - {b""}
            lines = self.hero.with_suffix(suffix).read_bytes().splitlines(keepends=True)
            texts[suffix] = [line for line in lines if line.rstrip(b"\r\n") in theirs]
        sprites, palettes = stored(self.hero.with_suffix(".sff"))
        keys = Character(self.twin).sff.sprites
        return texts, [sprite for sprite in sprites if sprite[0] in keys], palettes

    def save(self, editor, which):
        for definition in self.both:
            states = [p for p in Character(definition).definition.state_files if p.suffix != ".cmd"]
            for path in {"a": [definition.with_suffix(".air")], "d": [definition], "s": states}[
                which
            ]:
                TEXT_EDITORS[editor](path)

    def sort(self, reverse):
        for definition in self.both:
            editors.sort_actions(definition.with_suffix(".air"), reverse)

    def add_action(self):
        """Under the next free number, which may have been ours."""
        used = Character(self.hero).actions
        number = next(n for n in range(7000, 8000) if n not in used)
        for definition in self.both:
            editors.add_above_last_mark(definition.with_suffix(".air"), editors.own_action(number))

    def add_state(self):
        self.serial += 1
        for definition in self.both:
            path = Character(definition).definition.state_files[-2]
            editors.add_above_last_mark(path, editors.own_state(300 + self.serial))

    def add_sprite(self):
        used = Character(self.hero).sff.sprites
        key = next((7001, n) for n in range(99) if (7001, n) not in used)
        for definition in self.both:
            sprite = NewSprite.from_pixels(key, (0, 0), picture(50 + key[1]))
            editors.put_sprites(definition.with_suffix(".sff"), [sprite])

    def crop(self):
        for definition in self.both:
            editors.crop_sprites(definition.with_suffix(".sff"))

    def rename(self):
        self.serial += 1
        for path in self.hero.parent.glob("hero_xyangle.cns"):
            new = path.rename(path.with_name(f"effects{self.serial}.cns"))
            change(self.hero, path.name.encode(), new.name.encode())

    def state_lines(self, definition):
        files = Character(definition).definition.state_files
        return Counter(line for path in files for line in lines_of(path) if line)

    def check(self):
        assert_loads(self.hero)
        hero, twin = Character(self.hero), Character(self.twin)
        assert sorted(installed_effects(self.hero)) == sorted(self.effects)
        states = self.state_lines(self.hero)
        assert self.state_lines(self.twin) <= states
        for number, action in twin.actions.items():
            assert hero.actions[number].frames == action.frames
        anims = {anim for _, shown in self.effects.values() for anim in shown}
        assert hero.actions.keys() == twin.actions.keys() | anims
        for state, shown in self.effects.values():
            assert states[b"[Statedef %d]" % state] == 1
            for anim, seed in shown.items():
                pixels = hero.pixels(hero.first_frame(anim)[0].key)
                assert pixels[pixels[..., 3] > 0].tobytes() == picture(seed).tobytes()


@given(st.booleans(), EXPORT, st.lists(STEPS, min_size=6, max_size=14))
def test_no_byte_of_the_authors_is_lost_and_none_of_ours_is_left(full_slots, first, steps):
    with tempfile.TemporaryDirectory() as folder:
        history = History(Path(folder), full_slots)
        for name, *arguments in [first, *steps]:
            getattr(history, name)(*arguments)
            history.check()
        for name in list(history.effects):
            history.remove(name)
            history.check()
        hero, twin = history.both
        assert history.state_lines(hero) == history.state_lines(twin)
        airs = [sorted(filter(None, lines_of(each.with_suffix(".air")))) for each in (hero, twin)]
        assert airs[0] == airs[1]
        sprites = [sorted(stored(each.with_suffix(".sff"))[0]) for each in (hero, twin)]
        assert sprites[0] == sprites[1]
        assert not [
            name for name in contents(hero.parent) if not name.endswith(".cns") and "xy" in name
        ]
