"""The values that a `conf.py` assigns, worked out without running it.

Only a fixed set of pure functions is ever called, and the work is bounded. All else is UNKNOWN.
"""
