"""What all tests share. Those under blender/ run inside Blender, the rest in plain Python."""

import importlib.util
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tools import blenders
from tools.host import ROOT

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

collect_ignore = [] if importlib.util.find_spec("bpy") else ["blender"]


def folder_or_skip(variable, default, what):
    folder = Path(os.environ.get(variable, default))
    if not folder.is_dir():
        pytest.skip(f"needs {what}, which cannot be shipped: set {variable}")
    return folder


@pytest.fixture(scope="session")
def real_characters():
    """The folder with kfm.def, kfm.air, kfm.sff, fightfx.sff and others. Never write to it."""
    default = ROOT.parent / "shared" / "characters"
    return folder_or_skip("XYANGLE_CHARACTERS", default, "Elecbyte's sample files")


@pytest.fixture(scope="session")
def mugen_folder():
    """An unpacked MUGEN 1.1, with chars/kfm and chars/kfm720. Never write to it."""
    return folder_or_skip("XYANGLE_MUGEN", ROOT.parent / "mugen", "MUGEN 1.1")


@pytest.fixture(scope="session", params=blenders.SERIES, ids="blender{}".format)
def blender(request):
    """A Blender of each series, to start as a process."""
    found = blenders.for_tests(request.param, provide=False)
    if found is None:
        pytest.skip(f"no Blender {request.param}.x: `python build.py test` provides one")
    return found
