"""The merges of hierarchical clustering. `compute.linkage` is the way in."""
