"""These kernels draw and measure all the parts of a model at once. `parts` says what a model is."""

from lifecore.compiler.intrinsics import int64s
from lifecore.compiler.jit import brief
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.kernels.objects.parts import HIGH, LOW, draw


@brief
def draw_phases(model: Rows, times: Numbers, out: OutRows, out_starts: OutNumbers) -> None:
    """Lists a model's cells at each of `times`, one phase after another."""
    out_starts[0] = 0
    for n in range(len(times)):
        count = draw(model, times[n], out[out_starts[n] :])
        out_starts[n + 1] = out_starts[n] + count


@brief
def spans(model: Rows, out: OutNumbers) -> None:
    """Writes the width and height of the box around all the parts' boxes, and then two gaps.

    Each gap, along x and along y, runs from the end of the box that ends first to the start of the
    box that starts last.
    """
    for axis in range(2):
        first_low = first_high = FOR_EVER
        last_low = last_high = -FOR_EVER
        for part in range(len(model)):
            orbit = int64s(model[part, 0])
            place = model[part, 1 + axis]
            low, high = place + orbit[LOW + axis], place + orbit[HIGH + axis]
            first_low, last_low = min(first_low, low), max(last_low, low)
            first_high, last_high = min(first_high, high), max(last_high, high)
        out[axis] = last_high - first_low + 1
        out[2 + axis] = last_low - first_high
