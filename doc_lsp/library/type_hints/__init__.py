"""The types that autodoc prints of an object, under the names that it gives them."""
