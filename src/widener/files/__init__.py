"""Sources, limits and atomic writes: what every format stands on."""
