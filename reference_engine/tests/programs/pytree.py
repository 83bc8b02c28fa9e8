import collections
import torch
from torch.utils import _pytree as pytree

Pair = collections.namedtuple("Pair", "left right")


class Box:
    def __init__(self, held):
        self.held = held


pytree.register_pytree_node(Box, lambda box: ([box.held], None), lambda held, _: Box(held[0]))
tree = [1, (2.5, None), {"b": torch.ones(1), "a": Pair(3, [4])}, collections.OrderedDict(z=5), Box(6),
        collections.deque([7], maxlen=2), collections.defaultdict(list, k=8), torch.Size([9]), {10}]
leaves, spec = pytree.tree_flatten(tree)
rebuilt = pytree.tree_unflatten(range(spec.num_leaves), spec)
doubled = pytree.tree_map_only((int, torch.Tensor), lambda leaf: leaf * 2, tree)
added = pytree.tree_map(lambda a, b: a + b, [1, (2,)], [3, (4,)])
shallow = pytree.tree_leaves(tree, lambda node: isinstance(node, dict))
same = pytree.tree_map_(lambda leaf: None, tree) is tree, spec == pytree.tree_structure(rebuilt)
found = pytree.tree_any_only(int, lambda n: n > 7, tree), pytree.tree_all(lambda leaf: leaf is None, tree)
