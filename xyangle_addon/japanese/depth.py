"""8-bit sprites, and converting an SFF 1."""

TEXTS: dict[str, str] = {
    "8-Bit Sprites": "8 ビットスプライト",
    "Store new sprites with 255 colours, as MUGEN 1.0 needs. That suits opaque and additive pictures. A character with an SFF 1 always gets these": "新しいスプライトを MUGEN 1.0 でも使える 255 色で保存します。不透明や加算の画像に向いています。SFF 1 のキャラクターでは常にこの形式です",
    '{names} will look harder or grainier than in Blender: "{file}" is SFF 1, whose sprites have 255 colours and no soft transparency.': "{names} は Blender より硬く、または粗く見えます。「{file}」は SFF 1 のため、スプライトは 255 色で、なめらかな半透明を使えません。",
    "{names} will look harder or grainier than in Blender: 8-bit sprites have 255 colours and no soft transparency.": "{names} は Blender より硬く、または粗く見えます。8 ビットスプライトは 255 色で、なめらかな半透明を使えません。",
    "Convert to SFF 2": "SFF 2 に変換",
    "Turn the character's SFF 1 into an SFF 2, which keeps soft pictures smooth and needs MUGEN 1.1. The old file is backed up": "キャラクターの SFF 1 を SFF 2 に変換します。半透明がなめらかになり、MUGEN 1.1 が必要になります。元のファイルはバックアップされます",
    "{report}\nIts soft parts will look hard or grainy, as the character has an SFF 1. As SFF 2 they are smooth, and the character looks the same but needs MUGEN 1.1.": "{report}\nキャラクターが SFF 1 のため、半透明の部分は Blender より硬く、または粗く見えます。SFF 2 にするとなめらかになります。キャラクターの見た目は変わりませんが、MUGEN 1.1 が必要になります。",
    'Converted "{file}" to SFF 2, which needs MUGEN 1.1.': "「{file}」を SFF 2 に変換しました。MUGEN 1.1 が必要です。",
    '"{other}" uses "{file}" with other palettes, and an SFF 2 holds only one set. Give that DEF its own copy of the file, then convert.': "「{other}」は「{file}」を別のパレットで使っていますが、SFF 2 に入るパレットは一組だけです。その DEF 用にファイルを複製してから変換してください。",
    "The palettes are now in the SFF. The ACT files are no longer read.": "パレットは SFF の中に入りました。ACT ファイルは今後読み込まれません。",
    'State 5900 in "{file}" got a RemapPal, which SFF 2 needs for palettes.': "SFF 2 でパレットを選べるように、「{file}」のステート 5900 に RemapPal を追加しました。",
    "--convert-sff and --find-free-state are for a character. Use --into.": "--convert-sff と --find-free-state はキャラクター用です。--into を使ってください。",
    "For the true picture, add --convert-sff. It then needs MUGEN 1.1.": "元どおりの画像にするには --convert-sff を付けてください。その場合 MUGEN 1.1 が必要です。",
}
