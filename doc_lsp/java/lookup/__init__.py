"""Finding Java names in Javadoc and among declared objects. Knows nothing of pages or roles."""
