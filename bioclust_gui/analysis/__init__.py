"""An analysis: a data set and its runs, with their filters and edits."""
