"""Finds the node of a compiler's graph that is wrong. `harness/locate/` asks the questions."""
