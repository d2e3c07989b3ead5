"""Animated GIFs."""

import io

from lifecore.display.drawing import Camera
from lifelex.pictures.film import Film

_SIZE = 720, 480
_PAUSE = 1000  # milliseconds on the first and last frames of a film that is not a loop


def gif(film: Film, size: tuple[int, int] = _SIZE) -> bytes:
    """A GIF file that plays the film again and again, in at most `size` pixels."""
    camera = Camera.on(film.box, *size)
    frames = film.with_progress("Drawing")
    first, *rest = (camera.picture(frame.pattern, frame.x, frame.y) for frame in frames)
    durations = [film.milliseconds_a_frame] * len(film.generations)
    if not film.is_loop:
        durations[0] = durations[-1] = _PAUSE
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
