"""The commands and their reports. The server is imported only by `serve`, since that takes half a second."""
