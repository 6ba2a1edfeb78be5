"""The main path: record an app, and replay it."""

from harness import app, calls, gputrace, gputrace_json, record, record_unseen, verify


def test_every_frame_replays_and_a_changed_one_does_not():
    trace = record_unseen(app("triangle"), 7)
    info = gputrace_json("info", trace)
    assert (info["frames"], info["draws"], info["complete"]) == (7, 7, True)
    assert verify(trace)["compared"] == 7
    changed = gputrace_json("replay", trace, "--verify", "--apply", "no-draws", status=1)
    assert changed["mismatches"] == 7
    gputrace("check", trace)


def test_a_dump_gives_arguments_by_name():
    draw = calls(record(app("triangle")), "--grep", "^glDrawArrays")[0]
    assert draw["args"] == {"mode": "GL_TRIANGLES", "first": 0, "count": 3}
