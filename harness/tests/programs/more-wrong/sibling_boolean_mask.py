import torch

CITIES = {"Oslo": 59.9, "Bern": 46.9, "Lyon": 45.8, "Lima": -12.0}


def neighbours(name):
    from _geo import near

    mask = near(torch.tensor(list(CITIES.values())), origin=CITIES[name], km=300)
    return [city for city, keep in zip(CITIES, mask) if keep]


if __name__ == "__main__":
    neighbours("Bern")
