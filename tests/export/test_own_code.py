import pytest

from xyangle_addon.export.build import build
from xyangle_addon.export.options import Format, Options, OwnCode
from xyangle_addon.messages import UserError

from ..install.characters import art, effect


def exported(line, kind):
    code = OwnCode(f"[State 0]\ntype = DisplayToClipboard\ntrigger1 = 1\n{line}", "own", ())
    return build(effect(art(1)), Options(state=7000, own_code=code, format=kind)).text


@pytest.mark.parametrize("kind", [Format.CNS, Format.ZSS])
def test_a_semicolon_between_quotes_is_refused_at_its_line(kind):
    """MUGEN 1.1b1 refuses the character with 'Message text not quote-delimited: "a'."""
    with pytest.raises(UserError, match=r"4.*even between quotes"):
        exported('text = "a;b"', kind)
    assert '"ab"' in exported('text = "ab" ; a 5" sprite', kind)
