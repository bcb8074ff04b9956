"""What we wrote into a folder's characters, kept beside them where no editor rewrites it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ...messages import UserError
from ...mugen.sff.layout import Key
from .marks import FORMAT, Identity, refuse_newer

RECORD_NAME = "xyangle-record.json"


@dataclass(frozen=True)
class Origin:
    """What in Blender an effect was made from."""

    collection: str
    objects: list[str]
    id: str = ""
    """Stays the same when the effect is renamed."""
    copy: str = ""
    """Tells apart the scenes that have this ID since one was copied. Empty for the original."""

    def has_same_objects(self, other: "Origin") -> bool:
        """Says whether they share the collection or most objects. Authors add and rename some."""
        shared = len(set(self.objects) & set(other.objects))
        is_mostly_shared = 2 * shared > min(len(self.objects), len(other.objects))
        return is_mostly_shared or "" != self.collection == other.collection


@dataclass(frozen=True)
class Entry:
    """One block, as it was written."""

    kind: str
    name: str
    owner: str
    file: str
    """From the DEF's folder, in lower case."""
    check: str = ""
    """As in its begin mark."""
    numbers: dict[str, int] = field(default_factory=dict)
    """Those to keep on the next export."""
    pieces: dict[int, str] = field(default_factory=dict)
    """The fingerprint of each state or action. Empty where it is not known."""
    comments: list[str] = field(default_factory=list)
    """Their fingerprints."""
    sprites: list[tuple[Key, str]] = field(default_factory=list)
    """With their digests."""
    cropped: dict[str, str] = field(default_factory=dict)
    """What the digests of sprites with an empty border become when an editor crops them."""
    origin: Origin | None = None
    is_guess: bool = False
    """The block had been changed before there was a record of it."""

    @property
    def identity(self) -> Identity:
        return self.name, self.owner


class Record:
    def __init__(self, text: str, path: Path) -> None:
        self._entries: dict[tuple[str, Identity, str], Entry] = {}
        try:
            data = json.loads(text.lstrip("\ufeff") or '{"format": 1, "blocks": []}')
            refuse_newer(data["format"], path)
            for entry in map(_entry, data["blocks"]):
                self.put(entry)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise UserError(
                '"{path}" is damaged. Delete it, and XYangle goes by the marks in the files.',
                path=path,
            ) from error

    def entries(self, kind: str) -> list[Entry]:
        return [entry for entry in self._entries.values() if entry.kind == kind]

    def put(self, entry: Entry) -> None:
        self._entries[entry.kind, entry.identity, entry.file] = entry

    def drop(self, entry: Entry) -> None:
        self._entries.pop((entry.kind, entry.identity, entry.file), None)

    def text(self) -> str:
        """Empty if it has no entries."""
        blocks = [json.dumps(vars(e), default=asdict) for _, e in sorted(self._entries.items())]
        listed = ",\n".join(blocks)
        return f'{{"format": {FORMAT}, "blocks": [\n{listed}\n]}}\n' if blocks else ""


def _entry(data: dict[str, Any]) -> Entry:
    if origin := data["origin"]:
        identity = str(origin.get("id", "")), str(origin.get("copy", ""))
        origin = Origin(str(origin["collection"]), list(map(str, origin["objects"])), *identity)
    return Entry(
        str(data["kind"]),
        str(data["name"]),
        str(data["owner"]),
        str(data["file"]),
        str(data["check"]),
        {key: int(number) for key, number in data["numbers"].items()},
        {int(number): str(fingerprint) for number, fingerprint in data["pieces"].items()},
        list(map(str, data["comments"])),
        [((int(group), int(number)), str(digest)) for (group, number), digest in data["sprites"]],
        {digest: str(cropped) for digest, cropped in data["cropped"].items()},
        origin or None,
        bool(data["is_guess"]),
    )
