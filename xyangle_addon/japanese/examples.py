"""The examples' names."""

TEXTS: dict[str, str] = {
    "Sword Slash": "剣の斬撃",
    "A flat crescent with a gradient, which becomes one Explod": "グラデーションの付いた平らな三日月。1つのExplodになります",
    "Fireball": "火の玉",
    "A smooth ball with glowing flames, which Blender renders frame by frame": "光る炎をまとったなめらかな球。Blenderが1コマずつレンダリングします",
    "Lit Crystal": "光の当たるクリスタル",
    "Flat faces whose shade follows the lamp as they turn": "回転に合わせて、ライトによる陰影が変わる平らな面",
    "Orbiting Rings": "周回するリング",
    "Glowing rings that pass in front of the character and behind": "キャラクターの手前と奥を通る光のリング",
    "Tumbling Cube": "転がるキューブ",
    "One mesh whose six faces become six Explods": "6つの面が6つのExplodになる1つのメッシュ",
    "Spinning Drill": "回転するドリル",
    "A solid made of many sprites, to aim by steering": "多数のスプライトでできた立体。ステアリングで向きを変えられます",
    "Shard Burst": "飛び散る破片",
    "Shards that grow from nothing, tumble apart and fade": "何もない所から現れ、回りながら飛び散って消える破片",
}
