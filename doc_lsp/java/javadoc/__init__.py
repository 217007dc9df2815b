"""Reading Javadoc: trees, archives, fetched sites and single pages. Knows nothing of Sphinx's roles."""
