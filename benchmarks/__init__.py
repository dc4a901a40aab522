"""Measurements to repeat: python -m benchmarks.FOLDER.NAME

`common`, `panel` and `taggers` are the helpers that they share. Recipes may import from here.
"""
