"""The views beside the plot, and the tabs under it. Each computes only while it is shown."""
