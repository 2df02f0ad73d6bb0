"""Benchmarks of the real product. Run one with `python -m benchmarks NAME`."""
