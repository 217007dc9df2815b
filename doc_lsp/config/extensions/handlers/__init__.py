"""Following an event's handler through its branches, for one link, page or docstring.

Nothing is run. Only literals and a fixed set of pure operations on them are evaluated, and any other value is
unevaluated. Where a branch turns on an unevaluated value, the handler is followed once for each way.
"""
