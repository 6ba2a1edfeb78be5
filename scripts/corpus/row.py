"""What the corpus knows of one app."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field


class Display(enum.Enum):
    NONE = enum.auto()
    X11 = enum.auto()
    WAYLAND = enum.auto()


@dataclass(frozen=True)
class Stop:
    """Ends an app that never ends by itself, as `timeout -s SIGNAL SECONDS` does."""

    seconds: float
    signal: str = "TERM"


@dataclass(frozen=True)
class Row:
    name: str
    command: str  # split as a shell would; only {build} is expanded; runs in a folder of its own
    env: Mapping[str, str] = field(default_factory=dict)
    display: Display = Display.X11
    stop: Stop | None = None
    # The status that the app must have untraced; an app that cannot start proves nothing.
    status: int | None = 0
    prints: str = ""  # and what it must print, where its status does not tell
    # A regular expression for what differs between two untraced runs, such as times.
    varies: str = ""
    # Runs before the one that counts, in the same folder, so that the app's caches are warm.
    warm_ups: int = 0
    # Files to put in the app's folder first, by name.
    files: Mapping[str, str] = field(default_factory=dict)
    # False for an app that shows and reads back nothing: its replay has nothing to compare.
    has_outputs: bool = True
    # Not empty for a row that leaves the corpus if it fails untraced; names the row's family.
    optional_in: str = ""
    quick: bool = False  # part of `make test`
