"""Eligibility criteria suggested from similar trials."""
