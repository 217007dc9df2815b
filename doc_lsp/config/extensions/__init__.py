"""What conf.py and Sphinx extensions add to the markup, worked out without running them."""
