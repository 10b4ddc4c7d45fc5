"""Writing a position into a file or its sidecar, and changing nothing else."""
