"""What the readers of single-cell files share."""
