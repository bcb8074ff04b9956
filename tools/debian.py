"""Debian's own Blender builds, unpacked in the cache and run there. Needs no root."""

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from .host import ROOT, ToolError, assembling, cache_folder, output, run, say

SUITES = {4: "trixie", 5: "sid"}
PACKAGES = (
    *("base-files", "blender", "coreutils", "dash", "libc-bin"),
    *("libegl-mesa0", "libegl1", "libgl1", "libgl1-mesa-dri", "libglx-mesa0"),
    *(f"python3-{name}" for name in ("cattr", "hypothesis", "numpy", "pil", "pytest")),
    *("python3-requests", "python3-scipy"),
)
FROM_DEBIAN = ("bin", "etc", "lib", "lib64", "sbin", "usr")
FROM_HOST = ("/home", "/media", "/mnt", "/opt", "/proc", "/srv", "/sys", "/tmp")


def is_possible() -> bool:
    return sys.platform == "linux" and shutil.which("apt-get") is not None


def root_folder(series: int) -> Path:
    return cache_folder() / f"debian-{SUITES[series]}"


def host_file(package: str, path: str) -> Path:
    """A file of one of this machine's packages: the installed one, or else a private copy."""
    if Path("/", path).exists():
        return Path("/", path)
    folder = cache_folder() / f"host-{package}"
    if not folder.exists():
        with assembling(folder) as draft, tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "partial").mkdir()
            apt = ("apt-get", f"-oDir::State::Lists={scratch}", f"-oDir::Cache={scratch}")
            output(*apt, "update")
            output(*apt, "download", package, cwd=Path(scratch))
            output("dpkg-deb", "--extract", next(Path(scratch).glob("*.deb")), draft)
    return folder / path


def unpack(series: int) -> None:
    probe = run(host_file("bubblewrap", "usr/bin/bwrap"), "--bind", "/", "/", "true")
    if probe.returncode:
        raise ToolError(f"This machine does not let bubblewrap run: {probe.stderr.strip()}")
    say(f"Fetching Blender {series}.x from Debian into {root_folder(series)} (1.3 GB) ...")
    # mmdebstrap does not read the machine's apt settings.
    settings = output(
        "apt-config", "dump", "--no-empty", "Acquire::Check-Valid-Until", "Acquire::Check-Date",
        "Acquire::http", "Acquire::https",
    )  # fmt: skip
    keyring = host_file("debian-archive-keyring", "usr/share/keyrings/debian-archive-keyring.gpg")
    with assembling(root_folder(series)) as draft:
        output(
            host_file("mmdebstrap", "usr/bin/mmdebstrap"),
            # Extracting runs no package script, so it changes nothing outside and needs no rights.
            *("--variant=extract", "--mode=chrootless", "--skip=check/chrootless"),
            f"--keyring={keyring}",
            f"--include={','.join(PACKAGES)}",
            *(f"--aptopt={line}" for line in settings.splitlines()),
            SUITES[series],
            draft,
        )


def command(series: int) -> tuple[str, ...]:
    """Starts that Blender with Debian's system folders, and this machine's working ones."""
    root = root_folder(series)
    words = [str(host_file("bubblewrap", "usr/bin/bwrap")), "--die-with-parent"]
    for name in FROM_DEBIAN:
        words += ["--bind-try", str(root / name), f"/{name}"]
    project = ROOT if ROOT.parent.name in ("", *FROM_DEBIAN) else ROOT.parent
    for folder in (*FROM_HOST, tempfile.gettempdir(), str(project)):
        words += ["--bind-try", folder, folder]
    # The links to these are made by package scripts.
    libraries = [f"/usr/lib/{platform.machine()}-linux-gnu/{name}" for name in ("blas", "lapack")]
    settings = {"PATH": "/usr/bin", "LANG": "C.UTF-8", "LD_LIBRARY_PATH": ":".join(libraries)}
    for name, value in settings.items():
        words += ["--setenv", name, value]
    return (*words, "--dev", "/dev", "/usr/bin/blender")


def install_window_programs() -> None:
    """Xvfb needs too much to be unpacked privately. Without it, window tests skip."""
    missing = [name.lower() for name in ("Xvfb", "xdotool") if not shutil.which(name)]
    if missing and sys.platform == "linux" and is_possible() and os.geteuid() == 0:
        say(f"Installing {' and '.join(missing)} ...")
        output("apt-get", "update")
        install = ("apt-get", "install", "--yes", "--no-install-recommends")
        output(*install, *missing, env={"DEBIAN_FRONTEND": "noninteractive"})
