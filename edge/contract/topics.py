"""Topic names. Every topic of a device lies under PREFIX/DEVICE-ID/."""

from dataclasses import dataclass

DEFAULT_PREFIX = "sudoku"
DEVICE_ID = r"[A-Za-z0-9_-]{1,64}"  # Home Assistant accepts no other in a discovery topic.

# From the device.
AVAILABILITY = "availability"
RESULT = "result"
SNAPSHOT = "snapshot"
EVENT = "event"
STATUS = "status"
PREVIEW = "preview"
HINT = "hint"
GAME = "game"
GAMES = "games"
JOURNAL = "journal"
RECORD = "record"
RULES = "rules"
PROGRESS = "progress"
HISTORY = "history"
PHOTO = "photo"
MARKED = "marked"
BOOKLET = "booklet"
ERROR = "error"
REVEAL_STATE = "reveal/state"
AUTO_STATE = "auto/state"

# To the device, beside cmd/NAME and cmd/NAME/REQUEST-ID.
REVEAL_SET = "reveal/set"
AUTO_SET = "auto/set"

ONLINE = "online"
OFFLINE = "offline"
ON = "ON"
OFF = "OFF"


@dataclass(frozen=True)
class Topics:
    """The topics of one device; with the id "+", filters that match every device."""

    prefix: str
    device: str

    def of(self, name: str) -> str:
        return f"{self.prefix}/{self.device}/{name}"

    def command(self, name: str, request: str | None = None) -> str:
        return self.of(f"cmd/{name}/{request}" if request else f"cmd/{name}")


def split_topic(prefix: str, topic: str) -> tuple[str, str] | None:
    """The device id and the name below it, or None for a topic outside the prefix."""
    if not topic.startswith(prefix + "/"):
        return None
    device, _, name = topic.removeprefix(prefix + "/").partition("/")
    return (device, name) if device and name else None
