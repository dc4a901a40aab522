"""How well identifiers are masked, and what stays readable: python -m benchmarks.masking"""
