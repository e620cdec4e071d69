"""A lesson as a handout: first what each scene asks, and on later pages what happens."""

from collections.abc import Sequence
from dataclasses import replace

from gdviz.descent.running.update import Update
from gdviz.explaining.verdicts.diagnosing import diagnose
from gdviz.explaining.verdicts.verdict import Verdict
from gdviz.explaining.working import heading, working
from gdviz.export.films import scene_at
from gdviz.export.paper.blocks import Document, Group, Plots, Prose, Rules, Working
from gdviz.figures.caption import ending, scene_heading
from gdviz.figures.picture import Picture

_ROWS, _THETAS = 3, 4


def _question(picture: Picture) -> Group:
    scene, words = picture.scene, picture.scene.words.as_said()
    before = scene_at(scene, 0 if scene.ended else scene.cursor.step)
    before = replace(before, view=replace(scene.view, keep_hidden=True, by_hand=False))
    reached = (scene.view.phase or -1) if "working" in scene.view.focus else -1
    known = [s for s in working(scene.update, _ROWS, _THETAS)[:-2] if s.phase <= reached]
    asked = Prose(f"Predict: {words.question or 'What will happen?'}", "plain", words.dollar_maths)
    return [Plots(replace(picture, scene=before), tuple(known)), asked, Rules(2)]


def _working(update: Update, place: int, seen: dict[object, int]) -> Group:
    sections, about = working(update, _ROWS, _THETAS), update.settings.describe()
    if (first := seen.setdefault((about, *sections), place)) != place:
        return [Prose(f"{heading(update)} is worked out under scene {first}.", "note")]
    about = f"The working of scene {place}. {heading(update)}: {about}."
    return [Prose(about, "note"), Working(sections)]


def _outcome(picture: Picture, asks: bool) -> Group:
    scene = picture.scene
    shown = scene_at(scene, (not asks and scene.cursor.step) or scene.run.head.step)
    shown = replace(shown, view=replace(shown.view, hide_answer=False, by_hand=False))
    answer = ending(scene, Verdict(diagnose(scene.run)).text if scene.off_script else "")
    return [Prose(answer, "plain", scene.words.dollar_maths), Plots(replace(picture, scene=shown))]


def handout(pictures: Sequence[Picture], title: str) -> Document:
    """Each run has been carried to its end, and has kept its cursor."""
    title = title or "Gradient descent"
    scenes: list[Group] = [[Prose(title, "title")]]
    answers: list[Group] = [[Prose("Answers", "title")]]
    seen: dict[object, int] = {}
    for place, picture in enumerate(pictures, 1):
        with picture.spoken_in.spoken():
            words = picture.scene.words.as_said()
            caption = scene_heading(picture.scene) or picture.scene.title
            top = Prose(f"{place}.  {caption}", "heading", words.dollar_maths)
            asks = bool(words.question or words.answer)
            result, worked = _outcome(picture, asks), _working(picture.scene.update, place, seen)
            if asks:
                scenes.append([top, *_question(picture)])
                result.insert(0, Prose(words.question, "note", words.dollar_maths))
            (answers if asks else scenes).extend([[top, *result], worked])
    if len(answers) == 1:
        return Document(title, [scenes])
    scenes[0].append(Prose("Write down each prediction before you turn to the answers.", "note"))
    return Document(title, [scenes, answers])
