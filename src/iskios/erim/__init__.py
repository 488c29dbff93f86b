"""ERIM in the pipeline: its builds, its guests and what they measure."""
