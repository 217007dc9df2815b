"""The links from a project's pages to Java. Only `presence` is imported for a project that has none."""
