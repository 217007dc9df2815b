"""The guard that every edit passes before it is made or offered. It does not know what an edit is for."""
