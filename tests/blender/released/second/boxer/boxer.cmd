[Statedef -1]
[State -1, Punch]
type = ChangeState
trigger1 = 0
value = 200
