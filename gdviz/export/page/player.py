"""The whole page: its scenes, their frames packed small, and a still for where no script runs."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

from gdviz.common.files import RESOURCES, replacing
from gdviz.common.text import number
from gdviz.common.types import Progress, no_progress
from gdviz.explaining.verdicts.diagnosing import diagnose
from gdviz.explaining.verdicts.verdict import Verdict
from gdviz.export.films import shots
from gdviz.export.options import ExportOptions
from gdviz.export.page import markup
from gdviz.export.page.reel import TILE, Frame, Pieces, Reel
from gdviz.export.svg import STYLE
from gdviz.figures.caption import ending
from gdviz.figures.picture import Picture
from gdviz.figures.theme import THEMES
from gdviz.scenes.comparing import at_each_alpha
from gdviz.scenes.scene import Scene

_MOST_BYTES = 1_500_000  # Of one scene's frames. Where its plots are heavy, it has fewer.
_FASTEST = 20  # Frames a second.
_COLOURS = "paper", "window", "ink", "quiet", "rule", "accent", "good"
_KEYS = "Space plays, ← and → step, Home and End jump"


def _plots(contents: Sequence[tuple[str, str, str]], name: str = "") -> str:
    """From each figure's backdrop, marks and description."""
    figures = "".join(
        f'<svg role="img" aria-label="{markup.text(words)}" viewBox="0 0 {TILE[0]} {TILE[1]}" '
        f"{STYLE}><g>{behind}</g><g>{marks}</g></svg>"
        for behind, marks, words in contents
    )
    return f'<div{name} class="plots of-{len(contents)}">{figures}</div>'


def _renumbered(frame: Frame, old: list[str], new: Pieces) -> Frame:
    plots = [[new[old[piece]] for piece in plot] for plot in frame["plots"]]
    return frame | {"plots": plots} | {key: new[old[frame[key]]] for key in ("numbers", "working")}


@dataclass
class _Recording:
    """One scene, at each of its values of α."""

    picture: Picture
    options: ExportOptions

    def __post_init__(self) -> None:
        self.pieces, self.reels = Pieces(), list[dict[str, Any]]()
        scene = self.picture.scene
        self.asks = bool(scene.words.answer) or scene.view.hide_answer

    def record(self, scene: Scene) -> Iterator[float]:
        run, picture = scene.run, replace(self.picture, scene=scene)
        reel, frames = Reel(picture, self.options, self.pieces), []
        steps = sorted({step for step, _ in shots(run.head.step)} | {scene.cursor.step})
        for step in steps:
            frames.append(reel.frame(step))
            yield len(frames) / len(steps)
        with picture.spoken_in.spoken():
            verdict = Verdict(diagnose(run)).text
        revealed = reel.frame(steps[-1], revealed=True) if scene.view.hide_answer else frames[-1]
        label = f"α = {number(run.settings.alpha, 4)}"
        self.reels.append(
            {"label": label, "frames": frames, "revealed": revealed, "verdict": verdict}
        )

    def _facts(self, stride: int) -> dict[str, Any]:
        """With every `stride`th frame."""
        scene, old, pieces = self.picture.scene, list(self.pieces), Pieces()
        reels: list[dict[str, Any]] = []
        for reel in self.reels:
            last = reel["frames"][-1]["step"]
            frames = [
                _renumbered(frame, old, pieces)
                for index, frame in enumerate(reel["frames"])
                if index % stride == 0 or frame["step"] in (scene.cursor.step, last)
            ]
            thinned = f"The page has {len(frames) - 1} of the run's {last:,} steps."
            revealed = _renumbered(reel["revealed"], old, pieces)
            thinned *= len(frames) <= last
            reels.append(reel | {"frames": frames, "revealed": revealed, "thinned": thinned})
        return {
            "pieces": list(pieces),
            "reels": reels,
            "start": self._start(reels[0]["frames"]),
            "plots": _plots([("", "", "")] * len(reels[0]["revealed"]["plots"]), ' id="plots"'),
            "words": self.words,
            "answer": self.answer,
            "asks": self.asks,
            "works": "working" in scene.view.focus or scene.view.layout == "debug",
            "speed": min(scene.view.speed, _FASTEST),
        }

    def _start(self, frames: list[Frame]) -> int:
        return sum(frame["step"] <= self.picture.scene.cursor.step for frame in frames) - 1

    def packed(self, stride: int = 1) -> str:
        text = json.dumps(self._facts(stride), ensure_ascii=False, separators=(",", ":"))
        packed = b64encode(zlib.compress(text.encode(errors="replace"), 4)).decode()
        if len(packed) > _MOST_BYTES and stride < 100:
            return self.packed(stride * (len(packed) // _MOST_BYTES + 1))
        return packed

    @property
    def words(self) -> str:
        with self.picture.spoken_in.spoken():
            words = self.picture.scene.words.as_said()
        parts = ("<h2>{}</h2>", words.caption), ('<p class="question">{}</p>', words.question)
        return "".join(tag.format(markup.prose(t, words.dollar_maths)) for tag, t in parts if t)

    @property
    def answer(self) -> str:
        scene = self.picture.scene
        with self.picture.spoken_in.spoken():
            return markup.prose(ending(scene, ""), scene.words.dollar_maths)

    @property
    def still(self) -> str:
        frames, pieces = self.reels[0]["frames"], list(self.pieces)
        frame = frames[self._start(frames)]
        plots = _plots([(pieces[a], pieces[b], pieces[c]) for a, b, c in frame["plots"]])
        answer = f"<details><summary>The answer</summary>{self.answer}</details>"
        numbers = f"<span>step {frame['step']:,}</span>{pieces[frame['numbers']]}"
        return f'{self.words}{plots}<p class="numbers">{numbers}</p>{answer * bool(self.answer)}'


def _resource(suffix: str) -> str:
    return (RESOURCES / "page" / f"player.{suffix}").read_text(encoding="utf-8")


def write_page(
    pictures: Sequence[Picture], options: ExportOptions, title: str, path: Path, progress: Progress
) -> None:
    with replacing(path) as draft:
        draft.write_bytes(page(pictures, options, title, progress).encode())


def page(
    pictures: Sequence[Picture],
    options: ExportOptions,
    title: str = "",
    progress: Progress = no_progress,
) -> str:
    """Each run is shown as far as it has gone, and opens at its cursor."""
    recordings = [_Recording(picture, options) for picture in pictures]
    for place, recording in enumerate(recordings):
        scenes = at_each_alpha(recording.picture.scene, options.alphas, lambda _: progress(0))
        for index, scene in enumerate(scenes):
            for done in recording.record(scene):
                progress((place + (index + done) / len(scenes)) / len(recordings))
    captions = []
    for place, picture in enumerate(pictures, 1):
        with picture.spoken_in.spoken():
            captions.append(f"{place} of {len(pictures)}. {picture.scene.title}")
    theme, script, is_lesson = THEMES[options.theme], _resource("js"), len(pictures) > 1
    keys = _KEYS + ", Page Down and Page Up walk through the lesson" * is_lesson
    keys += ", H shows the answer" * any(recording.asks for recording in recordings)
    return Template(_resource("html")).substitute(
        title=markup.text(title or f"Gradient descent: {pictures[0].scene.run.objective.name}"),
        colours=" ".join(f"--{name}: {getattr(theme, name)};" for name in _COLOURS),
        style=_resource("css"),
        script=script,
        script_hash=f"sha256-{b64encode(sha256(script.encode()).digest()).decode()}",
        if_lesson="" if is_lesson else " hidden",
        scenes="".join(f"<option>{markup.text(caption)}</option>" for caption in captions),
        keys=keys + ", A changes α" * bool(options.alphas),
        still="".join(recording.still for recording in recordings),
        frames=" ".join(recording.packed() for recording in recordings),
    )
