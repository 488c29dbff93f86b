"""The tables about the tuned kernel: what each optimisation buys, and its targets."""
