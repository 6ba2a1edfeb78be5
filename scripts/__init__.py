"""Checks and measurements that take too long for the tests."""
