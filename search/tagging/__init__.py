"""Gender tags of the trials in the library: keeping them current, correcting them, and the overview."""
