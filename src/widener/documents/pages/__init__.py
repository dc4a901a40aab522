"""What is seen rather than stored as text: pages, scans and pictures, and the words on them."""
