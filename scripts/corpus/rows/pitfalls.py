"""The test apps that need no window, so that they can be tried on any GPU."""

from ..row import Display, Row

LIBRARIES = "{build}/tests/libraries"
COMMANDS = ("arguments", "arrays", "beside_shim", "binaries reload", "contexts handover",
            "contexts names", "contexts offscreen", "contexts threads", "desktop_gl", "features",
            "images inside", "images outside", "invisible", "locations", "maps persistent",
            "maps plain", "pixel_store", "triangle")


def row(name: str, command: str) -> Row:
    return Row(f"pitfall-{name}", "{build}/tests/apps/" + command, display=Display.NONE)


def rows() -> list[Row]:
    return [row("lookups", f"lookups {LIBRARIES}/drawing_plugin.so {LIBRARIES}/namesake.so"),
            *(row(command.replace(" ", "-"), command) for command in COMMANDS)]
