"""An archive from which a machine without a network reruns the experiments."""
