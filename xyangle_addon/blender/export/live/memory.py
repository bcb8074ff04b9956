"""The limit on generated sprites. MUGEN is a 32-bit program, and holds them all unpacked."""

from ....messages import UserError

MOST_BYTES = 512 * 2**20


class SpriteMemory:
    def __init__(self) -> None:
        self._taken: dict[object, tuple[float, str]] = {}

    def take(self, owner: object, name: str, pixels: float) -> None:
        """Before the pictures are made. Another call for the same owner replaces this one."""
        self._taken[owner] = (4 * pixels, name)
        if (total := sum(size for size, _ in self._taken.values())) > MOST_BYTES:
            raise UserError(
                'The pictures would take {size} MB in the game, the most being for "{name}", and '
                "the limit is {limit} MB. Lower Sharpness, raise Frame Step, or shorten the range.",
                size=round(total / 2**20),
                name=max(self._taken.values())[1],
                limit=MOST_BYTES // 2**20,
            )

    def release(self, owner: object) -> None:
        self._taken.pop(owner, None)
