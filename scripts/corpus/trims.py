"""Records real apps, and checks that a trim of three late frames, and the tenth round of a loop
over them, give the same output as those frames of the whole trace."""

import argparse
import dataclasses
import fnmatch
import json
import sys
import tempfile
from pathlib import Path

from .__main__ import all_rows
from .displays import Displays
from .row import Row
from .rows.gles import MPV_HIGH_QUALITY
from .trial import Failure, Trial

FRAME_COUNT, ROUNDS = 3, 10
SCENES = {"terrain": "terrain", "ideas": "ideas", "desktop": "desktop:effect=blur"}
OWN_ROWS = [*(Row(name, f"glmark2-es2 -s 320x240 -b {scene}:nframes=60:duration=600")
              for name, scene in SCENES.items()),
            Row("mpv-hq-600", MPV_HIGH_QUALITY.replace("--frames=20", "--frames=600"))]
# The most that a trim may have of its trace's bytes.
LARGEST_SHARES = {"mpv-hq-600": 0.1}


@dataclasses.dataclass(frozen=True)
class Replay:
    outputs: list[bytes]
    report: dict[str, dict[str, str]]


def replay(trial: Trial, trace: Path, *arguments: str) -> Replay:
    """Each round of a loop writes over the snapshots of the one before it."""
    with tempfile.TemporaryDirectory(dir=trial.folder) as folder:
        report = trial.gputrace(trace, "replay", "--verify", "--json", "--snapshot", folder,
                                *arguments)
        return Replay([path.read_bytes() for path in sorted(Path(folder).iterdir())],
                      json.loads(report))


def check(trial: Trial) -> str:
    trace, cut = trial.trace, trial.folder / "cut.gtrace"
    trial.run_warm([f"LD_PRELOAD={trial.build / 'libgputrace.so'}", f"GPUTRACE_OUT={trace}",
                    "GPUTRACE_CHECKSUMS=1"])
    count = json.loads(trial.gputrace(trace, "info", "--json"))["frames"]
    if count <= FRAME_COUNT + 1:
        raise Failure(f"it has only {count} frames")
    frames = f"{count - FRAME_COUNT - 1}-{count - 2}"
    expected = replay(trial, trace, "--frames", frames).outputs
    trial.gputrace(trace, "trim", "--frames", frames, "-o", str(cut))
    if replay(trial, cut).outputs != expected:
        raise Failure(f"the trim of frames {frames} differs from them")
    loop = replay(trial, trace, "--frames", frames, "--loop", str(ROUNDS))
    if loop.outputs != expected:
        raise Failure(f"round {ROUNDS} of frames {frames} differs from them")
    share = cut.stat().st_size / trace.stat().st_size
    summary = (f"frames {frames}, {len(expected)} snapshots; the trim has {cut.stat().st_size:,} "
               f"of {trace.stat().st_size:,} bytes ({share:.1%}); "
               f"rewind: {loop.report['loop']['rewind']}")
    if share >= LARGEST_SHARES.get(trial.row.name, float("inf")):
        raise Failure(f"the trim is too large: {summary}")
    return summary


def main() -> int:
    parser = argparse.ArgumentParser(prog="make trims", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PATTERN",
                        default=[row.name for row in OWN_ROWS], help="any rows of the corpus too")
    parser.add_argument("--build", type=Path, default=Path("build"), help="where gputrace is")
    arguments = parser.parse_args()
    chosen = [row for row in OWN_ROWS + all_rows()
              if any(fnmatch.fnmatch(row.name, name) for name in arguments.names)]
    if not chosen:
        parser.error("no row matches")
    status = 0
    with tempfile.TemporaryDirectory(prefix="trims") as name, Displays(Path(name)) as displays:
        for row in chosen:
            with tempfile.TemporaryDirectory(dir=name) as folder:
                trial = Trial(row, arguments.build.resolve(), Path(folder),
                              displays.environment(row.display), 1)
                try:
                    print(f"{row.name}: {check(trial)}", flush=True)
                except Failure as failure:
                    print(f"{row.name}: FAILED: {failure}", flush=True)
                    status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
