"""Copy Keyframes and Copy Angles."""

TEXTS: dict[str, str] = {
    "Copy Keyframes": "キーフレームをコピー",
    "Copy the XYZ and YXY angles of the selected objects or bones as one ModifyExplod for each tick, to paste into a state": "選択中のオブジェクトやボーンのXYZ角度とYXY角度を、tickごとのModifyExplodとしてコピーします。ステートに貼り付けて使います",
    "Save Keyframes": "キーフレームを保存",
    "Save the same keyframes to a .cns or .zss file, or both sets of angles to a .csv table": "同じキーフレームを.cnsか.zssファイルに保存します。.csvにすると両方の角度の表になります",
    "Copied the keyframes of {ticks} ticks. Paste them into a state.": "{ticks} tick分のキーフレームをコピーしました。ステートに貼り付けてください。",
    "The keyframes need {count} controllers and a state has room for {most}, so the values are packed into tables. For one controller a tick, shorten the range.": "キーフレームにはステコンが{count}個必要ですが、1つのステートには{most}個までしか入らないため、値を表にまとめました。tickごとのステコンにするには、範囲を短くしてください。",
    "Copy Angles": "角度をコピー",
    "All Frames": "全フレーム",
    "Copy xangle, yangle and angle, to paste into a ModifyExplod of yours. All Frames gives lines that play the whole animation": "お手持ちのModifyExplodに貼り付けるxangle、yangle、angleをコピーします。「全フレーム」はアニメーション全体を再生する式になります",
    'The motion of "{name}" is too long for three lines of MUGEN. Shorten the range, or export it with Rotation Only.': "「{name}」の動きは長すぎて、MUGENの3行に収まりません。範囲を短くするか、「回転のみ」で書き出してください。",
    '"{name}" is mirrored, which angles do not say. Give your Explod a negative scale.': "「{name}」は反転していますが、角度では反転を表せません。Explodのscaleを負の値にしてください。",
    '"{name}" turns about its origin, {pixels:.0f} px from the sprite\'s axis, but an Explod turns about the axis. Move the origin back, or export with Rotation Only.': "「{name}」はスプライトの軸から{pixels:.0f}px離れた原点を中心に回りますが、Explodは軸を中心に回ります。原点を戻すか、「回転のみ」で書き出してください。",
    '"{name}" turns about its origin, {pixels:.0f} px from the sprite\'s axis, so its code has pos too. For angles alone, move the origin back.': "「{name}」はスプライトの軸から{pixels:.0f}px離れた原点を中心に回るため、コードにposも入ります。角度だけにするには原点を戻してください。",
}
