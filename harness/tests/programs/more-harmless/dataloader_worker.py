import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset


class Jittered(Dataset):
    def __len__(self):
        return 12

    def __getitem__(self, i):
        return torch.tensor(i + np.random.default_rng().normal(size=5), dtype=torch.float32)


@torch.compile
def standardise(batch):
    return (batch - batch.mean(1, keepdim=True)) / batch.std(1, keepdim=True)


if __name__ == "__main__":
    loader = DataLoader(Jittered(), batch_size=4, shuffle=True, num_workers=1)
    features = torch.cat([standardise(batch) for batch in loader])
    print(features.shape, features.mean())
