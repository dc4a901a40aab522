"""The files that people write and read. Each kind has its reader beside its writer."""
