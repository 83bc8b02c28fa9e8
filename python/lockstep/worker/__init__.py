"""Runs programs on PyTorch and records what they leave behind. All judging is done in C++."""
