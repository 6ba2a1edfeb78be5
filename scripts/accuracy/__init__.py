"""Checks the analyzer's verdicts and predicted gains against the examples."""
