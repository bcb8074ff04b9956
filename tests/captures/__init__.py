"""The player against recorded output of both engines. See data/README.md."""

import json
from pathlib import Path

DATA = Path(__file__).parent / "data"


def load(path):
    return json.loads((DATA / path).read_text(encoding="utf-8"))
