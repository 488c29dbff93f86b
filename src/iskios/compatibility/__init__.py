"""Shows that a protected kernel does what unpatched Linux does."""
