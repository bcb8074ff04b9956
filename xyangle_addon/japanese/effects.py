"""Several effects in one file."""

TEXTS: dict[str, str] = {
    "Effect": "エフェクト",
    "The effect that the panels show and export": "パネルで表示し、書き出すエフェクト",
    "Add Effect": "エフェクトを追加",
    "Start another effect in this file, with its own collection and settings": "このファイルに、専用のコレクションと設定を持つエフェクトをもう1つ作ります",
    "Remove Effect": "エフェクトをリストから外す",
    "Forget this effect's settings. Its objects and the character stay as they are": "このエフェクトの設定を破棄します。オブジェクトとキャラクターはそのまま残ります",
    "All": "すべて",
    "Export All": "すべて書き出す",
    "Export every effect in the list, each with its own settings": "リストのすべてのエフェクトを、それぞれの設定で書き出します",
    'The character has an effect named "{name}" already. Give this one another name, or press Export to Character to replace it.': "キャラクターには「{name}」というエフェクトが既にあります。別の名前を付けるか、「キャラに組み込む」で置き換えてください。",
    "Exported {names}.": "{names} を書き出しました。",
    "Not exported: {names}. {cause}": "{names} は書き出せませんでした。{cause}",
    'The effect "{name}" exports whatever is selected. Put its objects in a collection, and choose that under 2. Effect.': "エフェクト「{name}」は選択中のものを書き出す設定です。オブジェクトをコレクションに入れ、「2. エフェクト」でそのコレクションを選んでください。",
    'Two effects are named "{name}". Rename one.': "「{name}」という名前のエフェクトが2つあります。どちらかの名前を変えてください。",
    'Two effects would be written to "{path}". Give one another file.': "2つのエフェクトが同じ「{path}」に書き出されます。どちらかを別のファイルにしてください。",
    "--{flag} is for one effect. Leave it out, or use --effect.": "--{flag} は1つのエフェクト用です。外すか、--effect を使ってください。",
}
