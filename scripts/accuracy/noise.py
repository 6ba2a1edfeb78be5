"""Checks that noise neither passes for an effect nor hides one, and that the replayer is as fast as
the app. Exits with 1 if any check misses its target."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from .cases import Report
from .trial import output_of

EXAMPLE = "fragment_shader"
LIMIT_PERCENT = 5
MOST_WRONG = 0.05
MOST_REPLAY_ERROR = 0.10
REPLAY_PAIRS = 7
TIMED_MS = 150


@dataclass(frozen=True)
class Checks:
    build: Path
    folder: Path
    runs: int
    flags: list[str]

    def load_of(self, example: str) -> int:
        return int(output_of(self.build / "examples" / example, "--calibrate"))

    def record(self, name: str, example: str, load: int) -> Path:
        trace = self.folder / f"{name}.gtrace"
        output_of(self.build / "gputrace", "record", "-o", trace, "--",
                  self.build / "examples" / example, "--load", load, "--frames", 6)
        return trace

    def compare(self, old: Path, new: Path, *flags: str) -> Report:
        result = subprocess.run([self.build / "gputrace", "compare", old, new, "--json", *flags,
                                 *self.flags], capture_output=True, text=True)
        return {**json.loads(result.stdout), "status": result.returncode}

    def itself(self) -> tuple[bool, str]:
        trace, runs = self.record("old", EXAMPLE, self.load_of(EXAMPLE)), 5 * self.runs
        reports = [self.compare(trace, trace) for _ in range(runs)]
        alarms = sum(report["is_effect"] for report in reports)
        missed = sum(report["status"] != 0 or not report["change_low"] <= 0 <= report["change_high"]
                     for report in reports)
        return (alarms <= MOST_WRONG * runs,
                f"an effect in {alarms} of {runs}; {runs - missed} intervals hold 0")

    def gate(self, fifths: int, status: int) -> tuple[bool, str]:
        fifth = round(self.load_of(EXAMPLE) / 5)
        reports = [self.compare(self.record("old", EXAMPLE, 5 * fifth),
                                self.record("new", EXAMPLE, fifths * fifth),
                                "--fail-above", str(LIMIT_PERCENT)) for _ in range(self.runs)]
        right = sum(report["status"] == status for report in reports)
        change = statistics.median(report["change"] or 0 for report in reports)
        return (self.runs - right <= MOST_WRONG * self.runs,
                f"exit status {status} in {right} of {self.runs}; median change {change:+.1%}")

    def replay(self, example: str) -> tuple[bool, str]:
        load = self.load_of(example)
        trace = self.record("old", example, load)
        app: list[object] = [self.build / "examples" / example, "--load", load]
        frames = max(round(TIMED_MS / float(output_of(*app, "--frames", 8).split()[0])), 8)
        pairs = []
        for _ in range(REPLAY_PAIRS):
            app_ms = float(output_of(*app, "--frames", frames).split()[0])
            replay = json.loads(output_of(self.build / "gputrace", "replay", trace, "--json",
                                          "--frames", "2-5", "--loop", frames // 4))
            pairs.append((app_ms, replay["total_ms"] / replay["frames"]))
        ratio = statistics.median(replay_ms / app_ms for app_ms, replay_ms in pairs)
        app_ms, replay_ms = (statistics.median(pair[side] for pair in pairs) for side in (0, 1))
        return (abs(ratio - 1) <= MOST_REPLAY_ERROR,
                f"app {app_ms:.2f} ms, replay {replay_ms:.2f} ms; median ratio {ratio:.2f}")


CHECKS: dict[str, Callable[[Checks], tuple[bool, str]]] = {
    "itself": Checks.itself,
    "same": lambda checks: checks.gate(5, status=0),
    "slower": lambda checks: checks.gate(6, status=1),
    "replay-draws": lambda checks: checks.replay("draw_calls"),
    "replay-state": lambda checks: checks.replay("state_changes"),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m scripts.accuracy.noise", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(CHECKS)} (all)")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--runs", type=int, default=20,
                        help="of each gate (20); a trace meets itself five times as often")
    parser.add_argument("--budget", help="seconds for each comparison (as `compare` has it)")
    arguments = parser.parse_args()
    if not set(arguments.names) <= set(CHECKS) or arguments.runs < 1:
        parser.error("no such check, or no runs; see --help")
    flags = ["--budget", arguments.budget] if arguments.budget else []
    has_missed = False
    with tempfile.TemporaryDirectory() as folder:
        checks = Checks(arguments.build.resolve(), Path(folder), arguments.runs, flags)
        for name in arguments.names or CHECKS:
            is_right, text = CHECKS[name](checks)
            print(f"{name:14} {'ok' if is_right else 'MISSED':6}  {text}", flush=True)
            has_missed |= not is_right
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main())
