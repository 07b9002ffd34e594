"""The manuscript pages."""
