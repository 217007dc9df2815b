"""Python environments and source files, one file at a time. Nothing here follows an import."""
