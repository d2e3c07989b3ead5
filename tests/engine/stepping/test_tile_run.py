from lifecore import Pattern
from lifecore.engines import tiles
from lifecore.engines.work import Meter
from lifecore.kernels.lists.blocks import to_blocks
from lifecore.stepping.tile_run import TileRun


def test_an_interval_outlasts_a_slice_so_that_its_rate_can_be_measured(monkeypatch):
    monkeypatch.setattr(tiles, "SLICE", 1)
    soup = Pattern.random(200, 200, seed=1)
    run = TileRun(soup.rule, 1 << 26, to_blocks(soup.cells), Meter())
    length, populations = run.run_interval(16, 1)
    assert length * len(populations) == 16
    assert populations[-1] == soup.advance(16).population
