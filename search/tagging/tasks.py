"""The re-tagging job."""
