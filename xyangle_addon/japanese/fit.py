"""Placing the game in the author's scene."""

TEXTS: dict[str, str] = {
    "Fit": "フィット",
    "Add a camera that sees what the game does, the screen's outline, the ground and the player's axis. An empty scene gets 60 frames a second, and any other keeps its settings": "ゲームと同じ見え方のカメラ、画面の枠、地面、プレイヤーの軸を追加します。空のシーンは毎秒 60 フレームになり、それ以外のシーンの設定は変わりません",
    "Place the game round the effect, as your camera sees it: in front of the player, and about as large as he is. None of your objects moves": "カメラから見た向きのまま、エフェクトがプレイヤーの前に同じくらいの大きさで出るようにゲームを配置します。オブジェクトは動かしません",
    'The game now lies round the effect. To adjust it, move, turn or scale "Game".': "エフェクトに合わせてゲームを配置しました。調整するには「Game」を移動・回転・拡大縮小してください。",
    "they are scenery, which the stage replaces. To draw one, set its Form to Frames": "背景なのでステージが代わりになります。描画するには描画方式を「連番」にしてください",
    "it fills the frame of your camera, whose lens the game does not have": "カメラの枠いっぱいに広がっていて、そのレンズはゲームでは再現できない",
    "The scene is empty, so there is nothing to fit.": "シーンが空なので、フィットするものがありません。",
    "There is nothing to fit. Select objects that show in a render, and that are not parented to a guide.": "フィットするものがありません。レンダーに映り、ガイドの子ではないオブジェクトを選択してください。",
    'The guide "Game" must have one positive scale on all three axes, with no keys. Clear its scale, or press Fit.': "ガイド「Game」のスケールは 3 軸とも同じ正の値で、キーがない必要があります。スケールをクリアするか、「フィット」を押してください。",
}
