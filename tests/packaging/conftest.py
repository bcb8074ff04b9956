import shutil

import pytest

from tools.host import ROOT, output


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The work tree as a repository of its own, so that uncommitted changes are tested too."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    folder = tmp_path_factory.mktemp("repository")
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    git = ("git", f"--git-dir={folder}", f"--work-tree={ROOT}", *author)
    output("git", "init", "--bare", folder)
    output(*git, "add", "--all", cwd=ROOT)
    output(*git, "commit", "--no-verify", "--no-gpg-sign", "--message=Snapshot", cwd=ROOT)
    return folder
