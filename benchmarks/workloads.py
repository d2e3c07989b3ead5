"""What the engine is timed on. Paths are inside Golly's pattern collection."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import lifelex
from lifecore import Pattern


@dataclass(frozen=True)
class Workload:
    name: str
    generations: int
    source: str | Callable[[Path], Pattern]
    repeats: int = 5

    def file(self, collection: Path, scratch: Path) -> Path:
        if isinstance(self.source, str):
            return collection / self.source
        path = scratch / "pattern.rle"
        path.write_text(self.source(collection).to_rle())
        return path


def _soup(side: int, generations: int, rule: str = "B3/S23") -> Workload:
    name = f"{side} x {side} soup" + ("" if rule == "B3/S23" else f", {rule}")
    return Workload(name, generations, lambda _: Pattern.random(side, side, 1 / 3, side, rule))


def _golly(path: str, generations: int) -> Workload:
    return Workload(Path(path).name.partition(".")[0], generations, path)


def _two_guns(_: Path) -> Pattern:
    gun = lifelex.pattern("Gosper glider gun").cells
    return Pattern.from_cells(np.concatenate([gun, gun * (-1, 1) + (800, 9)]))


WORKLOADS = [
    _golly("Life/Puffers/puffer-train.rle", 2**40),
    _golly("Life/Methuselahs/ark1.rle", 2**20),
    _golly("Life/Methuselahs/ark2.rle", 2**23),
    _golly("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 2**24),
    _golly("Life/Miscellaneous/twinprimes.rle", 2**18),
    _golly("Life/Methuselahs/iwona.rle", 2**15),
    Workload("two guns, colliding", 8192, _two_guns),
    _soup(16, 8192),
    _soup(64, 8192),
    _soup(256, 8192),
    _soup(1024, 8192),
    _soup(4096, 2048),
    _soup(512, 8192, "B36/S23"),
    _golly("Life/Puffers/puffer-train.rle", 10**12 - 1),
    _golly("Life/Breeders/breeder.lif", 2**30),
    _golly("Life/Breeders/pi-blink-breeder1.rle", 2**17),
    _golly("HashLife/metapixel-galaxy.mc.gz", 2**18),
    _golly("Life/Miscellaneous/fermat-primes.rle", 2**16),
    _golly("Life/Oscillators/DRH-oscillators.rle", 10_000),
    _golly("Life/Puffers/line-puffer-unstable.rle", 2**15),
    _golly("Life/Miscellaneous/Cambrian-Explosion.rle", 5000),
    _golly("Life/Methuselahs/justyna.rle", 30_000),
    _golly("Life/Breeders/switch-engine-breeder.rle", 2**22),
    _golly("Life/Guns/Cordership-gun-p784.rle", 10**6),
    _golly("Life/Signal-Circuitry/constructor-memory-tape.rle", 2**17),
    _golly("HashLife/unlimited-novelty.mc", 2**18),
    _golly("Life/Rakes/c4-sideways-rake.rle", 20_000),
]

_IN_OTHER_RULES = [
    _soup(1024, 4096, "B36/S23"),
    _soup(1024, 2048, "B3678/S34678"),
    _soup(1024, 4096, "B3/S2-i34q"),
    _soup(2048, 1024, "B2-a/S12"),
    _soup(1024, 2048, "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    _soup(2048, 1024, "B2/S34H"),
    _soup(2048, 1024, "B2/S013V"),
    _golly("Non-Totalistic/pondpuffer-spaceship.rle", 2**14),
    _golly("Non-Totalistic/horiship-guns.rle", 10**12 - 1),
    _golly("Non-Totalistic/infinite-binary-ruler-generator.rle", 10**12 - 1),
    _golly("Non-Totalistic/limited-spacefiller.rle", 2**14),
    _golly("Non-Totalistic/Sierpinski-builder.rle", 10**12 - 1),
    _golly("Non-Totalistic/rr14gun.rle", 10**12 - 1),
    _golly("Non-Totalistic/JustFriends/p8256c4dirtyrake.rle", 10**12 - 1),
    _golly("Non-Totalistic/JustFriends/oscillators.rle", 2**16),
    _soup(1024, 4096, "B3/S23:T1024,1024"),
    _soup(1024, 1024, "B3/S2-i34q:T1024,1024"),
    _soup(256, 1024, "B3/S23:P256,256"),
    _soup(256, 1024, "B3/S23:K256*,256"),
    _golly("Life/Bounded-Grids/lightspeed-bubble.rle", 2000),
    _golly("Life/Bounded-Grids/pulsars-in-tube.rle", 1000),
]
# Other rules, and bounded grids. Fewer repeats keep them all within three minutes.
RULE_WORKLOADS = [replace(workload, repeats=2) for workload in _IN_OTHER_RULES]
