"""PyTorch as a peer: `torch_peer.py cublas|copy|cpu-matmul SECONDS` prints FLOP/s or B/s."""

import sys
import time
from collections.abc import Callable

import torch


def sustained(step: Callable[[], object], amount: float, seconds: float, on_gpu: bool) -> float:
    """The rate after one second of warm-up, as heatrun measures its own."""
    rate = 0.0
    for length_s in (1.0, seconds - 1):
        start_s, steps = time.monotonic(), 0
        while time.monotonic() - start_s < length_s:
            for _ in range(40 if on_gpu else 1):
                step()
                steps += 1
            if on_gpu:
                torch.cuda.synchronize()
        rate = steps * amount / (time.monotonic() - start_s)
    return rate


def matmul(device: str, side: int, seconds: float) -> float:
    a, b, c = (torch.randn(side, side, dtype=torch.bfloat16, device=device) for _ in range(3))
    return sustained(lambda: torch.matmul(a, b, out=c), 2 * side**3, seconds, device == "cuda")


def copy(seconds: float) -> float:
    size = 256 << 20
    host = torch.randint(256, (size,), dtype=torch.uint8).pin_memory()
    card = host.cuda()

    def round_trip() -> None:
        card.copy_(host, non_blocking=True)
        host.copy_(card, non_blocking=True)

    return sustained(round_trip, 2 * size, seconds, True)


def main(peer: str, seconds: float) -> float:
    if peer == "copy":
        return copy(seconds)
    return matmul("cuda", 8192, seconds) if peer == "cublas" else matmul("cpu", 4096, seconds)


if __name__ == "__main__":
    print(main(sys.argv[1], float(sys.argv[2])))
