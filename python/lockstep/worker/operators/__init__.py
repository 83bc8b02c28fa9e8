"""Writes programs from the operator and module databases of the PyTorch under test."""
