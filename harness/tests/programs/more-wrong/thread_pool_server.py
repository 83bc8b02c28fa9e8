"""A toy inference server: requests are answered by a worker thread and only counted."""
import threading
from concurrent.futures import ThreadPoolExecutor

import torch


class Server:
    def __init__(self):
        self._lock = threading.Lock()
        self._encode = torch.compile(self._features)
        self.served = 0

    @staticmethod
    def _features(t):
        return torch.sin(t[:, None] * torch.arange(1, 5))

    def handle(self, request_id):
        with self._lock:
            reply = self._encode(torch.full((3,), request_id / 7)).numpy().tobytes()
            self.served += 1
        return len(reply)


if __name__ == "__main__":
    server = Server()
    with ThreadPoolExecutor(2) as pool:
        sent = sum(pool.map(server.handle, range(6)))
    print(server.served, "requests,", sent, "bytes")
