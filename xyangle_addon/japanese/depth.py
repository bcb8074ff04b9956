"""8-bit sprites, and converting an SFF 1."""

TEXTS: dict[str, str] = {
    '{names} will look grainy: "{file}" is SFF 1, whose sprites have 255 colours and no soft transparency.': "{names} はざらついて見えます。「{file}」は SFF 1 のため、スプライトは 255 色で、なめらかな半透明を使えません。",
    "{names} will look grainy: 8-bit sprites have 255 colours and no soft transparency.": "{names} はざらついて見えます。8 ビットスプライトは 255 色で、なめらかな半透明を使えません。",
    'Converted "{file}" to SFF 2, which needs MUGEN 1.1.': "「{file}」を SFF 2 に変換しました。MUGEN 1.1 が必要です。",
    '"{other}" uses "{file}" with other palettes, and an SFF 2 holds only one set. Give that DEF its own copy of the file, then convert.': "「{other}」は「{file}」を別のパレットで使っていますが、SFF 2 に入るパレットは一組だけです。その DEF 用にファイルを複製してから変換してください。",
    "The palettes are now in the SFF. The ACT files are no longer read.": "パレットは SFF の中に入りました。ACT ファイルは今後読み込まれません。",
    'State 5900 in "{file}" got a RemapPal, which SFF 2 needs for palettes.': "SFF 2 でパレットを選べるように、「{file}」のステート 5900 に RemapPal を追加しました。",
}
