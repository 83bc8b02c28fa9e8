"""A back end that is off by 1% in the last linear layer but one of each graph."""
import operator
import torch

LAYERS = (torch.nn.functional.linear, torch.addmm)


def in_one_layer(graph, inputs):
    for node in [node for node in graph.graph.nodes if node.target in LAYERS][-2:-1]:
        with graph.graph.inserting_after(node):
            scaled = graph.graph.call_function(operator.mul, (node, 1.01))
        node.replace_all_uses_with(scaled, lambda user: user is not scaled)
    graph.recompile()
    return graph.forward
