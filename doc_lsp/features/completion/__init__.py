"""What can be typed at a position."""
