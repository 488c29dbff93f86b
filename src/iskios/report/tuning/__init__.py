"""The tables about the tuned kernel: its optimisations, its targets and its options."""
