"""Times the call and return sequences natively, on the host CPU."""
