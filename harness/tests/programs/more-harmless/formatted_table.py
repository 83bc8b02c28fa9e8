import csv
import io
import json

import torch


@torch.compile
def statistics(x):
    return {"logsumexp": x.logsumexp(0), "std": x.std(), "geometric": x.log().mean().exp()}


row = {name: value.item() for name, value in statistics(torch.linspace(0.01, 7, 3001)).items()}
sheet = io.StringIO()
csv.writer(sheet).writerows(row.items())
as_json = json.dumps(row)
lines = [f"{name:>10} | {value:.9f} | {value.hex()}" for name, value in row.items()]
print(as_json, sheet.getvalue(), *lines, sep="\n")
