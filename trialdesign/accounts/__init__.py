"""Sign-in, the first owner, and colleagues. An owner is a Django superuser."""
