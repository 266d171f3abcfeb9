"""What the readers of single-cell files share."""

SLOT = "h5ad_matrix"  # the entry of Provenance.detected that says which matrix was read
