"""A lazy model of what importing a module would produce, worked out from source.

Every question has a set of possible answers. The set may be too large, never too small: where the model
loses track it adds an `Opaque`, so an empty set is proof that a name is missing.
"""
