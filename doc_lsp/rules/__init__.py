"""One module per diagnostic. Its docstring is the text that `doc-lsp explain` prints."""
