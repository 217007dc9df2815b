"""Finding the targets that one page, docstring or generated page makes. It knows of no other page."""
