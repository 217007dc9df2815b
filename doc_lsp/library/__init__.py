"""What Python and Sphinx would find under a name. Knows nothing of pages or of the editor."""
