"""The corpora that `english-detailed` is trained on."""
