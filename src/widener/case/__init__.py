"""The stored case, and its steps: read, find, resolve, decide, write and verify."""
