"""export --perfetto."""

import json
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

from harness import app, gputrace, gputrace_json, record


def export(trace, *arguments):
    gputrace("export", trace, "--perfetto", "out.json", *arguments)
    return json.loads(Path("out.json").read_text(), parse_float=Decimal)["traceEvents"]


def slices(events, *categories):
    """Events that last, with each begin joined to its end. They must nest on every track."""
    found, begun = [], defaultdict(list)
    for event in events:
        track = event["pid"], event["tid"]
        if event["ph"] == "B":
            begun[track].append(event)
        elif event["ph"] == "E":
            found.append({**begun[track].pop(), "end": event["ts"]})
        elif event["ph"] == "X":
            found.append({**event, "end": event["ts"] + event["dur"]})
    assert not any(begun.values())
    ends = defaultdict(list)
    for each in sorted(found, key=lambda each: (each["ts"], -each["end"])):
        around = ends[each["pid"], each["tid"]]
        while around and around[-1] <= each["ts"]:
            around.pop()
        assert not around or each["end"] <= around[-1], each
        around.append(each["end"])
    return [each for each in found if each["cat"] in categories]


def inside(outer, inner):
    return outer["ts"] <= inner["ts"] and inner["end"] <= outer["end"]


def track_names(events):
    return {(event["pid"], event["tid"]): event["args"]["name"] for event in events
            if event.get("name") == "thread_name"}


def test_frames_and_debug_groups_hold_their_calls():
    events = export(record(app("waste"), "labels"))
    frames, calls = slices(events, "frame"), slices(events, "gles")
    assert [frame["name"] for frame in frames] == [f"Frame {number}" for number in range(12)]
    assert all(inside(frames[call["args"]["frame"]], call) for call in calls
               if call["args"]["frame"] < 12)
    groups = slices(events, "group")
    assert len(groups) == 36 and groups[1]["name"] == "outer"
    assert groups[0]["name"].startswith("</script>") and "\\xff\\xfe" in groups[0]["name"]
    for group in groups:
        held = [call for call in calls if inside(group, call)]
        assert [call["name"] for call in held] == ["glDrawArraysInstanced"] * 60
        assert held[0]["args"]["site"].startswith("tiny_draws() at waste.c:")


def test_frames_can_be_chosen():
    events = export(record(app("waste"), "labels"), "--frames", "3-4")
    assert [frame["name"] for frame in slices(events, "frame")] == ["Frame 3", "Frame 4"]
    assert {call["args"]["frame"] for call in slices(events, "gles")} == {3, 4}


def test_marked_regions_nest_and_may_outlast_the_trace():
    events = export(record(app("marks"), "d(d(d)m)dm(d"))
    clears = [call for call in slices(events, "gles") if call["name"] == "glClear"]
    regions = [each for each in slices(events, "group") if each["name"].startswith("shadows")]
    assert [sum(inside(region, clear) for clear in clears) for region in regions] == [1, 2, 1]


def test_each_thread_has_a_named_track():
    events = export(record(app("contexts"), "threads"))
    tracks = {(call["pid"], call["tid"]) for call in slices(events, "gles")}
    assert len({track_names(events)[track] for track in tracks}) > 1


def test_each_command_runs_between_its_enqueue_and_the_wait_with_an_arrow_to_it():
    trace = record(app("cl_rounds"), 5)
    events = export(trace)
    calls = {call["args"]["call"]: call for call in slices(events, "opencl")}
    runs = slices(events, "kernel", "command")
    assert len(runs) == gputrace_json("info", trace)["commands"] > 0
    starts, ends = ({event["id"]: (event["tid"], event["ts"]) for event in events
                     if event["ph"] == phase} for phase in "sf")
    arrows = {(starts[key], ends[key]) for key in starts}
    for run in runs:
        enqueue = calls[run["args"]["call"]]
        assert ((enqueue["tid"], enqueue["ts"]), (run["tid"], run["ts"])) in arrows
        assert enqueue["ts"] <= run["ts"]
        assert track_names(events)[run["pid"], run["tid"]].startswith("Queue 0")
        if run["name"] == "clEnqueueReadBuffer":
            assert run["ts"] <= enqueue["end"], "the read blocks"


def test_a_bad_output_is_refused_and_leaves_nothing():
    trace = record(app("triangle"))
    assert "needs --perfetto" in gputrace("export", trace, status=2).stderr
    assert "cannot write" in gputrace("export", trace, "--perfetto", "no/out", status=2).stderr
    assert "the input too" in gputrace("export", trace, "--perfetto", trace, status=2).stderr
    assert list(Path().iterdir()) == [Path(trace.name)]
