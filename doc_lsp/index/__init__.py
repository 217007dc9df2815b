"""The targets that the documents of a project make. It knows nothing of the links that lead to them."""
