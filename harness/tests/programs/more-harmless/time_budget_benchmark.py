import statistics
import time

import torch

kernel = torch.compile(lambda a, b: (a * b).relu())
a, b = torch.randn(32), torch.randn(32)
samples, deadline = [], time.monotonic() + 0.05
while True:  # the first compiled call alone uses up the budget
    t0 = time.perf_counter_ns()
    out = kernel(a, b)
    samples.append(time.perf_counter_ns() - t0)
    if time.monotonic() > deadline:
        break
timings = torch.tensor(samples)
print(len(samples), "runs, median", statistics.median(samples), "ns")
