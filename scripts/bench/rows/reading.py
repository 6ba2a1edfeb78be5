"""How fast a trace replays and reads."""

import json

from ...corpus.row import Display
from ..runner import Bench, Command, Row, Run, each, show

CALL_FRAMES = 500
TIMED_FRAMES = 150
LONG_FRAMES = 10000
BUDGET_SECONDS = 10


def record_calls(bench: Bench) -> tuple[dict[str, Command], int]:
    """Leaves each tracer's trace of the call-heavy app, and gives the count of its calls."""
    commands = bench.tracers(bench.program("calls"), CALL_FRAMES)
    runs = bench.interleave(commands, 1)
    return commands, int(runs["native"][0].output.split()[0])


def frame_ms(run: Run) -> float:
    if run.output.startswith("{"):
        return float(json.loads(run.output)["frame_ms"])
    return float(run.output.split()[1])


def replay(bench: Bench) -> None:
    """a call-heavy trace, replayed"""
    tracers, _ = record_calls(bench)
    trace = tracers["gputrace"].trace
    commands = {"native": tracers["native"], "gputrace": bench.gputrace("replay", trace)}
    if "apitrace" in tracers:
        commands["apitrace"] = Command(["eglretrace", "-b", tracers["apitrace"].trace],
                                       bench.displays.environment(Display.X11))
    show("seconds for the whole process",
         each(bench.interleave(commands), lambda run: run.seconds), 2)
    # A machine's speed drifts within a second, so these runs are short and many.
    timed = {"native": Command([bench.program("calls"), TIMED_FRAMES]),
             "gputrace": bench.gputrace("replay", trace, "--frames", "10-19", "--loop",
                                        TIMED_FRAMES // 10, "--json")}
    show("ms a timed frame", each(bench.interleave(timed, 3 * bench.rounds), frame_ms), 3, "native")


def dump(bench: Bench) -> None:
    """the same trace, printed"""
    tracers, calls = record_calls(bench)
    commands = {"gputrace": bench.gputrace("dump", tracers["gputrace"].trace)}
    if "apitrace" in tracers:
        commands["apitrace"] = Command(["apitrace", "dump", tracers["apitrace"].trace])
    for command in commands.values():
        command.discards_output = True
    show("million calls a second",
         each(bench.interleave(commands), lambda run: calls / run.seconds / 1e6), 2)


def measure_long_trace(bench: Bench, frames: int) -> None:
    recorder = bench.tracers(bench.program("marathon"), frames)["gputrace"]
    trace, cut = recorder.trace, bench.folder / "cut.gtrace"
    title = f"{frames:,} frames, {bench.run(recorder).trace_bytes / 1e6:,.0f} MB"
    late = f"{frames - 2}-{frames - 2}"
    commands = {"info": bench.gputrace("info", trace),
                "dump, a late frame": bench.gputrace("dump", trace, "--frames", late),
                "dump": bench.gputrace("dump", trace),
                "check": bench.gputrace("check", trace),
                "trim, a late frame": bench.gputrace("trim", trace, "--frames", late, "-o", cut),
                "replay": bench.gputrace("replay", trace),
                f"analyze --budget {BUDGET_SECONDS}": bench.gputrace("analyze", trace, "--budget",
                                                                     BUDGET_SECONDS)}
    for command in commands.values():
        command.discards_output = True
    runs = bench.interleave(commands)
    show(f"{title}: seconds", each(runs, lambda run: run.seconds), 2)
    show(f"{title}: peak MiB", each(runs, lambda run: run.peak_mib), 0)
    for path in bench.folder.glob("*.gtrace"):
        path.unlink()


def long(bench: Bench) -> None:
    """a trace of over 1 GB, and a tenth of it"""
    measure_long_trace(bench, LONG_FRAMES // 10)
    measure_long_trace(bench, LONG_FRAMES)


ROWS: dict[str, Row] = {row.__name__: row for row in (replay, dump, long)}
