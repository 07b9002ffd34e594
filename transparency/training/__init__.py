"""Trains, exports and evaluates the transparency model. Training needs torch and transformers."""
