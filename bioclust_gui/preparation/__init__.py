"""From a table's numbers to points: steps that are fitted once and can be replayed."""
