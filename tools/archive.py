"""The extension's zip. The same sources always give the same bytes."""

import tomllib
import zipfile
from pathlib import Path

from .host import ROOT

MANIFEST = "blender_manifest.toml"


def write_zip(folder: Path) -> Path:
    manifest = tomllib.loads((ROOT / MANIFEST).read_text(encoding="utf-8"))
    sources = [path.relative_to(ROOT).as_posix() for path in ROOT.glob("xyangle_addon/**/*.py")]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{manifest['id']}-{manifest['version']}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted([MANIFEST, "__init__.py", "LICENSE", *sources]):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, (ROOT / name).read_bytes(), zipfile.ZIP_DEFLATED)
    return path
