"""Each way of getting XYangle gives one that works, in a profile that had nothing in it."""

import csv
import sys
import sysconfig
import tomllib
import zipfile

import pytest

from tests.small_character import write_character
from tools import archive, blenders, pythons
from tools.host import ROOT, output, run
from xyangle_addon.version import VERSION

TURNED_EMPTY = """
import bpy, math, sys
bpy.ops.wm.read_homefile(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.frame_end = 60, 3
bpy.ops.object.empty_add(rotation=(math.radians(30), 0, 0))
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])
"""
LIT_SOLIDS = """
import bpy, sys
bpy.ops.wm.read_homefile(use_empty=True)
scene = bpy.context.scene
scene.render.engine, scene.frame_end = "CYCLES", 1
bpy.ops.object.light_add(type="SUN", rotation=(1, 0, 0))
bpy.ops.mesh.primitive_cone_add(vertices=4, radius1=0.2, depth=0.3, location=(2, 0, 1))
bpy.ops.mesh.primitive_uv_sphere_add(radius=0.1, location=(1, 0, 1))
bpy.ops.object.select_all(action="SELECT")
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])
"""
ENABLE = """
import bpy
bpy.ops.preferences.addon_enable(module="bl_ext.user_default.xyangle")
bpy.ops.wm.save_userpref()
"""
HAS_PREFERENCES = """
import bpy
assert bpy.context.preferences.addons["bl_ext.user_default.xyangle"].preferences
"""


@pytest.fixture
def profile(tmp_path):
    folder = tmp_path / "profile"
    folder.mkdir()
    return folder


@pytest.fixture
def command(blender, profile, tmp_path):
    if blender.is_wheel:
        pytest.skip("the bpy wheel lacks Blender's command line")

    def start(*arguments):
        done = run(*blender.program, *arguments, env=blenders.profile(profile), cwd=tmp_path)
        printed = done.stdout + done.stderr
        assert done.returncode == 0 and "Traceback" not in printed, printed
        return printed

    return start


def run_script(command, code, *arguments):
    command("--background", "--python-exit-code", "1", "--python-expr", code, "--", *arguments)


def assert_exports(command, folder):
    run_script(command, HAS_PREFERENCES + TURNED_EMPTY, folder / "scene.blend")
    command(folder / "scene.blend", "-c", "xyangle", "export", "--out", "angles.csv")
    with open(folder / "angles.csv", encoding="utf-8-sig", newline="") as file:
        assert [float(row["xangle"]) for row in csv.DictReader(file)] == [-30, -30, -30]


def test_the_zip_validates_installs_and_exports(command, tmp_path):
    path = archive.write_zip(tmp_path)
    assert "Success" in command("-c", "extension", "validate", path)
    command("-c", "extension", "install-file", "-r", "user_default", "-e", path)
    assert_exports(command, tmp_path)


def test_the_command_line_renders(command, tmp_path):
    command(
        "-c", "extension", "install-file", "-r", "user_default", "-e", archive.write_zip(tmp_path)
    )
    run_script(command, LIT_SOLIDS, tmp_path / "scene.blend")
    character = write_character(tmp_path / "character")
    printed = command(tmp_path / "scene.blend", "-c", "xyangle", "export", "--into", character)
    assert '"Cone": Live.' in printed and '"Sphere": Frames' in printed


def test_the_repositorys_own_archive_installs_and_exports(command, repository, tmp_path):
    path = tmp_path / "xyangle-main.zip"
    output("git", "archive", "--prefix=xyangle-main/", "-o", path, "HEAD", cwd=repository)
    assert "Success" in command("-c", "extension", "validate", path)
    command("-c", "extension", "install-file", "-r", "user_default", "-e", path)
    assert_exports(command, tmp_path)


def test_a_clone_in_the_extensions_folder_exports(command, repository, profile, tmp_path):
    output("git", "clone", repository, profile / "extensions" / "user_default" / "xyangle")
    run_script(command, ENABLE)
    assert_exports(command, tmp_path)


def test_pip_installs_a_working_command_from_a_git_url(repository, tmp_path):
    output(sys.executable, "-m", "venv", tmp_path / "env")
    python = pythons.python_in(tmp_path / "env")
    output(python, "-m", "pip", "install", f"git+{repository.as_uri()}", cwd=tmp_path)
    program = python.with_name("xyangle" + sysconfig.get_config_var("EXE"))
    printed = output(program, "convert", "--from", "xyz", "--to", "yxy", "30", "40", "50")
    article = [-79.8516, -36.5947, 129.9779]
    assert list(map(float, printed.split())) == pytest.approx(article, abs=1e-3)


def test_the_zip_needs_no_package_and_holds_only_the_add_on(repository, tmp_path):
    output("git", "clone", repository, tmp_path)
    output(sys.executable, "-S", tmp_path / "build.py")
    (path,) = tmp_path.glob("dist/*.zip")
    with zipfile.ZipFile(path) as built:
        names = set(built.namelist())
    tracked = output("git", "ls-files", "xyangle_addon", cwd=tmp_path).split()
    assert names == {"LICENSE", "__init__.py", "blender_manifest.toml", *tracked}


def test_blender_and_pip_are_told_one_version():
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    assert manifest["version"] == VERSION
