import pytest

from xyangle_addon.blender.export.render import cache
from xyangle_addon.blender.export.render.studio import Studio


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """Each test starts with no pictures."""
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "pictures")
    return tmp_path / "pictures"


@pytest.fixture
def renders(monkeypatch):
    """The size of each picture that the export has Blender render."""
    sizes, shoot = [], Studio.shoot

    def counted(studio, view, frame):
        sizes.append(view.size)
        return shoot(studio, view, frame)

    monkeypatch.setattr(Studio, "shoot", counted)
    return sizes
