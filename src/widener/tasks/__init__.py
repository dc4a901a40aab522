"""Classification and question answering, on the same windows and models as tagging."""
