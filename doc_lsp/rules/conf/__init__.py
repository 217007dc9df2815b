"""The parts of the `invalid-conf` rule."""
