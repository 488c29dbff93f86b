"""Where in the kernel a benchmark's instructions and key switches arise."""
