"""What a person looks at: the terminal and HTML pages."""
