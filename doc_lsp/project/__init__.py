"""Pages joined with the settings and the library that they are read against, and when that goes stale."""
