"""Films, written a frame at a time so that memory does not grow with their length."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdviz.common.errors import InputError
from gdviz.scenes.scene import Scene

FRAMES_A_SECOND = 20  # A GIF's delays are whole hundredths of a second.
_MOST_FRAMES = 120
_SHORTEST_FILM = 60  # Frames. Fewer steps are each held for longer.
_UNCHANGED = 255
AddFrame = Callable[[np.ndarray, int], None]  # 0xRRGGBB pixels, and the frames that they last.


def shots(last_step: int) -> list[tuple[int, int]]:
    """Steps and how long to hold each: every early one, then ever sparser."""
    frames = np.arange(min(last_step + 1, _MOST_FRAMES))
    steps = np.maximum(frames, np.round((last_step + 1.0) ** (frames / max(frames[-1], 1)) - 1))
    holds = [min(max(_SHORTEST_FILM // len(frames), 1), FRAMES_A_SECOND // 2)] * len(frames)
    holds[0], holds[-1] = FRAMES_A_SECOND // 2, 2 * FRAMES_A_SECOND
    return list(zip(map(int, steps), holds, strict=True))


def scene_at(scene: Scene, step: int) -> Scene:
    """With the run as it stood at that step, so that its end is not given away."""
    run = scene.run.until(step)
    return replace(scene, run=run, cursor=run.head, view=replace(scene.view, phase=None))


def _channels(pixels: np.ndarray) -> np.ndarray:
    return np.stack([pixels >> shift for shift in (16, 8, 0)], axis=-1).astype(np.uint8)


def _quantized(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A palette of the commonest colours, and each pixel's nearest.

    Pillow's quantizers shift flat colours a little, which leaves a trail behind a moving line.
    """
    colours, places, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    rgb = _channels(colours).astype(np.float32)
    palette = rgb[np.argsort(-counts)[:_UNCHANGED]]
    distances = (palette**2).sum(axis=1) - 2 * rgb @ palette.T
    return palette.astype(np.uint8), distances.argmin(axis=1)[places]


@contextmanager
def gif(path: Path, size: tuple[int, int]) -> Iterator[AddFrame]:
    from PIL import GifImagePlugin, Image

    previous = np.full(size[::-1], -1)

    def add(pixels: np.ndarray, hold: int) -> None:
        indices = np.full(size[::-1], _UNCHANGED, np.uint8)
        # Only the pixels that changed are stored, and the whole palette is spent on them.
        changed = pixels != previous
        changed[0, 0] = True
        palette, indices[changed] = _quantized(pixels[changed])
        previous[:] = pixels
        frame = Image.frombytes("P", size, indices.tobytes())
        frame.putpalette(palette.tobytes().ljust(768, b"\0"))
        if not file.tell():
            file.writelines(GifImagePlugin.getheader(frame, info={"loop": 0})[0])
        options = {"transparency": _UNCHANGED, "disposal": 1, "include_color_table": True}
        duration = 1000 * hold // FRAMES_A_SECOND
        file.writelines(GifImagePlugin.getdata(frame, (0, 0), duration=duration, **options))

    with path.open("wb") as file:
        yield add
        file.write(b";")


@contextmanager
def mp4(path: Path, size: tuple[int, int]) -> Iterator[AddFrame]:
    try:
        import imageio_ffmpeg
    except ImportError:
        raise InputError(
            "MP4 needs the video extra: pip install imageio-ffmpeg, or export a GIF."
        ) from None
    width, height = (side - side % 2 for side in size)  # H.264 needs even sides.
    writer = imageio_ffmpeg.write_frames(
        str(path), (width, height), fps=FRAMES_A_SECOND, quality=8, macro_block_size=2
    )
    writer.send(None)

    def add(pixels: np.ndarray, hold: int) -> None:
        frame = _channels(pixels[:height, :width]).tobytes()
        for _ in range(hold):
            writer.send(frame)

    try:
        yield add
    finally:
        writer.close()


FILMS = {".gif": gif, ".mp4": mp4}
