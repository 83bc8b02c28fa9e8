import torch
from torch.distributed._tensor import DTensor, Replicate, Shard, distribute_tensor, init_device_mesh

rank = torch.distributed.get_rank()
mesh = init_device_mesh(DEVICE, (torch.distributed.get_world_size(),))
