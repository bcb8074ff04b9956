"""Live and Frames."""

TEXTS = {
    "Sharpness": "鮮明さ",
    "Of the pictures that the export makes. At 100% they are as sharp as the Game Size shows them. Half of that takes a quarter of the memory": "エクスポートが作る画像の鮮明さ。100%でゲームサイズの表示と同じ解像度になります。半分にするとメモリは4分の1です",
    "Frame Step": "フレーム間隔",
    "Render a new picture only every this many ticks. Movement stays smooth": "このティック数ごとに画像をレンダリングします。移動は滑らかなままです",
    "Form": "描画方式",
    "How the game draws this object": "このオブジェクトをゲームで描く方法",
    "Live": "ライブ",
    "Frames": "連番",
    "Live if that looks as Blender renders it, or else Frames": "Blenderのレンダリングと同じ見た目になるならライブ、ならなければ連番",
    "The engine turns its flat faces, with an Explod for each": "平らな面を1枚ずつExplodにして、エンジンが回転させます",
    "Blender renders it on each tick, and one Explod plays that": "Blenderがティックごとにレンダリングし、1つのExplodが再生します",
}
