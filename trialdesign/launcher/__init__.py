"""Starts the broker, workers and web server, keeps them alive, and stops them together."""
