"""The requests and notifications that the server answers, one module for each feature."""
