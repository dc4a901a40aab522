"""Checkpoints and their settings; ONNX Runtime and PyTorch behind one protocol."""
