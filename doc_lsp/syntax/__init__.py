"""Text as it is written, with exact ranges. It knows nothing of Python source or of projects."""
