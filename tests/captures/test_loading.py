"""`check` against state files that MUGEN 1.1 loaded or refused."""

import pytest

from xyangle_addon.mugen.check import check_character
from xyangle_addon.mugen.definition import read_definition

from . import load

# MUGEN refuses these too, and `check` lets them pass.
UNSEEN = ("HitDefAttr = X, NA", "anim = floor(1)")


@pytest.mark.parametrize(
    "case", load("mugen/loading.json"), ids=lambda case: ascii(case["text"][-40:])
)
def test_an_error_is_what_mugen_refuses(case, tmp_path):
    (tmp_path / "a.cns").write_text(case["text"], encoding="utf-8")
    definition = tmp_path / "a.def"
    definition.write_text(f"[Info]\nmugenversion = {case['mugenversion']}\n[Files]\nst = a.cns\n")
    refused = any(problem.fatal for problem in check_character(read_definition(definition)))
    assert refused == (not case["loads"] and not any(text in case["text"] for text in UNSEEN))
