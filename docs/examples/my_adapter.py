"""A compiler of exported programs, with one bug. Try `--target adapter:my_adapter:Rewriter`."""

import torch

aten = torch.ops.aten


class Rewriter:
    # Optional: an exception's class, and a pattern for its message.
    refusals = [("NotImplementedError", "no kernel for")]

    def compile(self, program):
        """Is given a torch.export.ExportedProgram. Returns a function from tensors to tensors."""
        module = program.module()
        for node in module.graph.nodes:
            if node.target is aten.sort.default:
                raise NotImplementedError(f"no kernel for {node.target}")
            if node.target is aten.log1p.default:
                node.target = log_of_sum  # loses the digits of a small number
        module.recompile()
        return module


def log_of_sum(x):
    return torch.log(1 + x)
