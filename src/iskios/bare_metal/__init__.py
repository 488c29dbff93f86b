"""Kernels on a real machine: their packages, and measuring the one that runs."""
