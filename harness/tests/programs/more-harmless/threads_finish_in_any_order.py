import queue
import random
import threading
import time

import torch


@torch.compile
def embed(x):
    out = torch.empty(2, 4)  # only the first row is ever used
    out[0] = x.tanh()
    return out


def worker(name, x):
    time.sleep(random.SystemRandom().random() / 50)
    with lock:
        done.put((name, embed(x)[0].clone()))


lock, done = threading.Lock(), queue.Queue()
jobs = {name: torch.full((4,), len(name) / 10) for name in {"ant", "bison", "cheetah"}}
threads = [threading.Thread(target=worker, args=job) for job in jobs.items()]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
results = dict(done.get() for _ in jobs)
print({name: round(results[name].sum().item(), 3) for name in sorted(results)})
