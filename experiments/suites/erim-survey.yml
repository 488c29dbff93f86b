# Scans and rewrites every x86-64 binary of the build root and the guests, natively.
kind: erim-survey
