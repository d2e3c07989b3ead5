"""These kernels look for the steps along which some cells, given as sorted `keys`, form rows."""

from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers


@helper
def _has(keys: Numbers, key: int) -> bool:
    low, high = 0, len(keys)
    while high - low > 1:
        middle = low + high >> 1
        low, high = (middle, high) if keys[middle] <= key else (low, middle)
    return bool(keys[low] == key)


@helper
def _middle_at(keys: Numbers, along: Numbers, place: int) -> int:
    """Returns the middle one of the keys that are at some place `along` the pattern."""
    before = 0
    for i in range(len(keys)):
        before += along[i] == place
    before //= 2
    for i in range(len(keys)):
        before -= along[i] == place
        if before < 0:
            break
    return int(keys[i])


@entry
def steps_from_pivots(keys: Numbers, along: Numbers, places: Numbers, out: OutNumbers) -> int:
    """Lists the steps by which some *pivot* is one of the middle two of four cells in a row.

    The pivots are the middle cells at some `places`. Returns the number of steps, of which some may
    be the same. There are fewer for each pivot than there are keys.
    """
    count = 0
    for n in range(len(places)):
        pivot = _middle_at(keys, along, places[n])
        low, high = 0, len(keys) - 1
        while keys[low] < pivot < keys[high]:
            back, on = pivot - keys[low], keys[high] - pivot
            if back == on and (_has(keys, pivot + 2 * on) or _has(keys, pivot - 2 * on)):
                out[count] = on
                count += 1
            low += back >= on
            high -= on >= back
    return count


@helper
def _cells_in_rows(keys: Numbers, step: int, copies: int, lengths: OutNumbers) -> int:
    """Counts the cells that are in rows of at least so many copies, a positive step apart.

    `lengths` is scratch, for the length of the row that ends with each cell.
    """
    count = earlier = 0
    for i in range(len(keys)):
        while keys[earlier] < keys[i] - step:
            earlier += 1
        lengths[i] = lengths[earlier] + 1 if keys[earlier] == keys[i] - step else 1
        if lengths[i] >= copies:
            count += copies if lengths[i] == copies else 1
    return count


@entry
def keep_common(
    keys: Numbers, steps: OutNumbers, copies: Numbers, fewest: int, most: int, lengths: OutNumbers
) -> int:
    """Moves to the front the first steps along which at least the `fewest` cells are in rows.

    A row has at least as many `copies` as are given for its step. Returns the number of steps that
    were kept, up to `most`.
    """
    count = 0
    for n in range(len(steps)):
        if count < most and _cells_in_rows(keys, steps[n], copies[n], lengths) >= fewest:
            steps[count] = steps[n]
            count += 1
    return count
