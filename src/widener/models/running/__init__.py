"""ONNX Runtime and PyTorch behind one `Encoder`."""
