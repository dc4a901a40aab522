"""Each module measures widener beside its peers in one run: python -m benchmarks.NAME"""
