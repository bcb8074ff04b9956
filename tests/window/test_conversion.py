import numpy as np
from PIL import Image

from xyangle_addon.mugen.character import Character

from ..mugen.sff.samples import indices, pcx, sff1
from ..small_character import write_character
from .sidebar import PLAIN_VIEW, open_tab, wait_for_jobs
from .test_sidebar import TURNING_CARD, finish

FORGET_THE_OFFER = """
for addon in bpy.context.preferences.addons:
    if hasattr(addon.preferences, "offered_sff2"):
        addon.preferences.offered_sff2 = ""
"""


def test_a_soft_picture_brings_the_offer_to_convert_once(window, tmp_path):
    definition = write_character(tmp_path / "chars" / "boxer")
    definition.with_suffix(".sff").write_bytes(sff1([((0, 0), (1, 2), pcx(indices()), False)]))
    fading = np.full((40, 64, 4), 255, np.uint8)
    fading[..., 3] = np.arange(64) * 4
    Image.fromarray(fading).save(tmp_path / "card.png")
    window.run(PLAIN_VIEW)
    window.run(TURNING_CARD, definition=definition, image=tmp_path / "card.png")
    open_tab(window)
    window.xdotool("mousemove", 500, 400)
    finish(window, "export_to_character")
    window.xdotool("key", "Escape")
    finish(window, "export_to_character")
    window.xdotool("key", "Return")  # He has been asked about, so there is no dialog.
    wait_for_jobs(window)
    assert Character(definition).sff.version == 1
    window.run(FORGET_THE_OFFER)
    finish(window, "export_to_character")
    assert Character(definition).sff.version == 1
    window.xdotool("key", "Return")
    wait_for_jobs(window)
    assert Character(definition).sff.version == 2
