"""An index before and after grouping: its documents made ready, and each form it is written in."""
