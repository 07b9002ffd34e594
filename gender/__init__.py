"""Who may take part: gender tags with the words that say so."""
