"""The targets that third-party extensions make, with one module for each."""
