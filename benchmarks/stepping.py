"""Time one `lifelex run` from inside, after the kernels have loaded: FILE GENERATIONS JOBS."""

import sys
import time
from pathlib import Path

from lifelex import pattern

if __name__ == "__main__":
    pattern("bo$2bo$3o!").advance(2**20)
    pattern("bo$2bo$3o!", rule="Life:T8,8").advance(1)
    started = time.perf_counter()
    population = pattern(Path(sys.argv[1])).advance(int(sys.argv[2]), int(sys.argv[3])).population
    print(time.perf_counter() - started, population)
