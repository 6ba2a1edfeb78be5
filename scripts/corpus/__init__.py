"""Runs real apps untraced and traced, and replays what was recorded."""
