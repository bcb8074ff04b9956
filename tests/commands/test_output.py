"""Standard output as other programs and Windows consoles take it."""

import os
import subprocess
import sys

from tools.host import ROOT
from xyangle_addon.export.options import Options
from xyangle_addon.install.installer import install, installed_effects

from ..install.characters import art, effect, make_character

COMMAND = [sys.executable, "-c", "import sys, xyangle_addon.cli as cli; sys.exit(cli.main())"]
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


def test_a_closed_pipe_ends_quietly():
    arguments = ["convert", "--from", "xyz", "--to", "yxy"]
    with subprocess.Popen([*COMMAND, *arguments], cwd=ROOT, **PIPES) as process:
        process.stdout.close()
        process.stdin.write(b"30 40 50\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_name_that_the_code_page_lacks_is_listed_and_can_be_given_back(tmp_path):
    hero = make_character(tmp_path / "hero")
    install(effect(art(1)), Options(name="光é"), hero)

    def remove(*name):
        environment = os.environ | {"PYTHONIOENCODING": "cp932"}
        command = [*COMMAND, "remove", hero, *name]
        done = subprocess.run(command, cwd=ROOT, env=environment, check=True, **PIPES)
        return done.stdout.decode("cp932").strip()

    assert remove() == r"光\xe9"
    remove(r"光\xe9")
    assert installed_effects(hero) == []
