"""The .bioclust file. docs/saved-analyses.md describes it."""
