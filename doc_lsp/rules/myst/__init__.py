"""The parts of the rules that are about what only MyST has."""
