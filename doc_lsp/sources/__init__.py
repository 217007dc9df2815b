"""Readers of what a project holds: Python source, environments and `conf.py`. Know nothing of pages."""
