"""Evidence that groups of rows are distinct, measured alike whichever method made them."""
