"""Spanish, where a swap reaches every word that agrees with the new noun."""
