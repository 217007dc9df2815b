"""A live page on loopback. It knows neither LSP nor the terminal."""
