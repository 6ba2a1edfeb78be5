"""Starts the display servers that rows need, each at its first use."""

import os
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from .row import Display

START_LIMIT_SECONDS = 60


class Displays(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.runtime = folder / "runtime"
        self.runtime.mkdir(mode=0o700, exist_ok=True)
        self.started: dict[Display, dict[str, str]] = {Display.NONE: {}}

    def environment(self, display: Display) -> dict[str, str]:
        if display not in self.started:
            self.started[display] = self.x11() if display is Display.X11 else self.wayland()
        return {"XDG_RUNTIME_DIR": str(self.runtime), **self.started[display]}

    def serve(self, command: list[str], keep: tuple[int, ...] = ()) -> "subprocess.Popen[bytes]":
        server = subprocess.Popen(command, pass_fds=keep, stdout=subprocess.DEVNULL,
                                  stderr=subprocess.DEVNULL,
                                  env={**os.environ, "XDG_RUNTIME_DIR": str(self.runtime)})
        self.callback(server.wait)
        self.callback(server.terminate)
        return server

    def x11(self) -> dict[str, str]:
        read_end, write_end = os.pipe()
        self.serve(["Xvfb", "-displayfd", str(write_end), "-screen", "0", "1280x1024x24",
                    "-noreset", "-nolisten", "tcp"], (write_end,))
        os.close(write_end)
        with os.fdopen(read_end) as pipe:
            number = pipe.readline().strip()
        if not number:
            raise OSError("Xvfb did not start")
        return {"DISPLAY": f":{number}"}

    def wayland(self) -> dict[str, str]:
        socket = "corpus"
        server = self.serve(["weston", "--no-config", "--backend=headless-backend.so", "--use-gl",
                             f"--socket={socket}", "--idle-time=0"])
        deadline = time.monotonic() + START_LIMIT_SECONDS
        while not (self.runtime / socket).exists():
            if server.poll() is not None or time.monotonic() > deadline:
                raise OSError("Weston did not start")
            time.sleep(0.05)
        return {"WAYLAND_DISPLAY": socket}
