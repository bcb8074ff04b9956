"""Plain actions, and the memory of a character's sprites."""

TEXTS: dict[str, str] = {
    "Plain Action": "単体アクション",
    "Draw the whole effect into one action that needs no code, for projanim, sparkno or an Explod of your own": "エフェクト全体を、コードのいらない一つのアクションに描き込みます。projanim、sparkno、自作の Explod に使えます",
    "A plain action is made of new pictures, and {names} has no image or shows an anim of its own. Give it an image and set its Anim to -1, or turn off Plain Action.": "単体アクションは新しい画像から作りますが、{names} には画像がないか、固有のアニメが指定されています。画像を設定してアニメ番号を -1 にするか、単体アクションをオフにしてください。",
    "The effect shows nothing near the screen, so its action would be empty.": "エフェクトが画面の近くに何も表示しないため、アクションが空になります。",
    "A plain action has one blend, so on some stages it differs from the effect.": "単体アクションの合成方法は一つだけなので、ステージによっては元のエフェクトと見え方が異なります。",
    "A plain action is made of pictures. Export it to a character or a folder, or turn off Plain Action.": "単体アクションは画像でできています。キャラクターかフォルダーに書き出すか、単体アクションをオフにしてください。",
    "A plain action simply plays from start to end. Turn off Rotation Only and the loop markers, or Plain Action.": "単体アクションは最初から最後までそのまま再生されます。回転のみとループマーカーをオフにするか、単体アクションをオフにしてください。",
    "It is action {anim}: use projanim = {anim}, sparkno = S{anim} or anim = {anim}. The scene has its axis at {x}, {y}.": "アクション {anim} です。projanim = {anim}、sparkno = S{anim}、anim = {anim} のように使います。シーンでの軸の位置は {x}, {y} です。",
    '"{file}" still shows action {anim}, which is gone.': "「{file}」は、削除されたアクション {anim} をまだ使っています。",
    "MUGEN 1.0 would draw this action at the wrong size. With 8-Bit Sprites and a Sharpness of 0 it is right there too.": "MUGEN 1.0 では、このアクションは違う大きさで描かれます。8 ビットスプライトをオンにして鮮明さを 0 にすると、1.0 でも正しくなります。",
    "All the character's sprites take {size:.1f} MB unpacked.": "キャラクターのスプライトは、展開すると全部で {size:.1f} MB です。",
    "Two of this character take {size:.0f} MB, and MUGEN has 2 GB for itself, the stage and all players. Lower the Sprite Budget of the largest effects, and export them again.": "このキャラクター二人で {size:.0f} MB になります。MUGEN が使えるのは、本体、ステージ、全プレイヤーを合わせて 2 GB です。大きいエフェクトのスプライト予算を下げて、書き出し直してください。",
}
