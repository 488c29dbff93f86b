"""The tables and figures of ERIM's paper, which compare set-ups within each kernel."""
