"""What mail says of who is who: its headers, their dates, and whose each address is."""
