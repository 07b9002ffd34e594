"""Registry files in, plain records out. Nothing here knows about Django or the database."""
