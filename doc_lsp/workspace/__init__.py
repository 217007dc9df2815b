"""The projects in view, with unsaved text and changes on disk."""
