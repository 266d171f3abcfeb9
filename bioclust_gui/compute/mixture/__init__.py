"""Gaussian mixtures. `search.fit` finds one, and `selection.select` also chooses k and the form."""
