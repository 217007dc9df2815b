"""The Language Server Protocol: handlers, conversion and scheduling. No other package imports pygls."""
