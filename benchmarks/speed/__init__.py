"""What widener costs in time, memory and disk space."""
