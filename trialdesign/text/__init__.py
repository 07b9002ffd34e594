"""Text handling that every app shares. Nothing here imports Django."""
