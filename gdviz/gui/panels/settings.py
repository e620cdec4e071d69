"""A control for each row of the table of settings. Those that do not apply are hidden."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gdviz.common.text import number
from gdviz.descent.optimizers import OPTIMIZERS
from gdviz.descent.setting import Setting
from gdviz.descent.settings import SETTINGS, Settings
from gdviz.descent.stability import alpha_limit, limit_name
from gdviz.explaining.studies import alpha_span, lambda_span
from gdviz.figures.theme import Theme
from gdviz.gui.widgets.controls import Choice, Entry, Fold, Form, Segments, Switch, label, row
from gdviz.gui.widgets.sliders import ValueSlider
from gdviz.scenes.scene import Scene

BETA_SPAN = 0, 0.99
_UNFOLDED = "Descent"
# The settings that have a slider beside their number.
_SLIDERS = {
    "alpha": ". Past the red mark, descent is not safe",
    "beta": "",
    "lam": "",
    "batch_size": "",
}


def display_alpha(slider: ValueSlider, scene: Scene, theme: Theme) -> float | None:
    """Returns the limit that it marked."""
    settings, bowl = scene.coming.settings, scene.coming.cost_function.bowl
    limit = alpha_limit(bowl, settings) if scene.shows_answer else None
    slider.display(settings.alpha, alpha_span(scene.run.objective, settings))
    slider.mark(limit, theme.bad)
    return limit


def _control(setting: Setting, default: Any, width: int | None) -> Any:
    if isinstance(default, bool):
        return Switch(setting.about)
    if setting.tips:
        return Segments(setting.choices, setting.tips)
    if setting.choices:
        return Choice(setting.about, setting.choices)
    return Entry(f"{setting.about}. Clear it for a suggestion", setting.unset, width)


class SettingsPanel(QWidget):
    asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, Any] = {}
        self._rows: dict[str, tuple[Form, QWidget]] = {}
        self._shown: object = None
        self.sliders: dict[str, ValueSlider] = {}
        self.folds: dict[str, Fold] = {}
        self.limit, self._top = label(name="quiet", wrap=True), Form(top := QWidget())
        self._top.addRow(label(_UNFOLDED, "heading"))
        for name, setting in SETTINGS.items():
            if setting.control:
                self._add(name, setting, *setting.control)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for widget in (top, *self.folds.values()):
            layout.addWidget(widget)

    def _add(self, name: str, setting: Setting, section: str, title: str) -> None:
        if section not in (_UNFOLDED, *self.folds):
            self.folds[section] = Fold(section)
        form = self.folds[section].form if section in self.folds else self._top
        default = getattr(Settings, name)
        holder = field = _control(setting, default, 62 if name in _SLIDERS else None)
        signal = field.entered if isinstance(field, Entry) else field.chosen
        signal.connect(lambda value: self._ask(name, value))
        if name in _SLIDERS:
            slider = self.sliders[name] = ValueSlider(setting.about + _SLIDERS[name], default == 0)
            slider.chosen.connect(
                lambda v: self._ask(name, round(v) if type(default) is int else v)
            )
            holder = row(slider, field, stretch=0)
        form.addRow(title, holder) if title else form.addRow(holder)
        if name == "alpha":
            form.addRow("", self.limit)
        self.fields[name], self._rows[name] = field, (form, holder)

    def _ask(self, name: str, value: Any) -> None:
        self._shown = None  # So that a refused value is put back.
        self.asked.emit({name: value})

    def present(self, scene: Scene, theme: Theme) -> None:
        settings, model = scene.coming.settings, scene.regression
        if self._shown == (settings, scene.run.objective, theme, scene.shows_answer):
            return
        self._shown = settings, scene.run.objective, theme, scene.shows_answer
        rows, in_use = scene.run.objective.rows, set()
        in_effect = settings.in_effect(rows)
        columns = len(model.dataset.x_names) if model else 0
        for name, (form, holder) in self._rows.items():
            _display(self.fields[name], name, settings)
            needed = SETTINGS[name].needs_data * SETTINGS[name].needs_columns
            applies = in_effect.get(name, True) and columns >= needed
            form.reveal(holder, applies)
            in_use |= {form} if applies else set()
        for fold in self.folds.values():
            fold.setVisible(fold.form in in_use)

        limit = display_alpha(self.sliders["alpha"], scene, theme)
        notes = [f"{limit_name(settings, rows)} {number(limit, 3)}"] if limit else []
        notes += [OPTIMIZERS[settings.optimizer].label] * (settings.optimizer != "plain")
        notes += ["decays"] * (settings.schedule != "constant")
        self.limit.setText(", ".join(notes))
        self._top.reveal(self.limit, notes)
        self.sliders["beta"].display(settings.beta, BETA_SPAN)
        if model:
            self.sliders["lam"].display(settings.lam, lambda_span(model))
            self.sliders["batch_size"].display(settings.batch_size, (1, model.rows))


def _display(field: Any, name: str, settings: Settings) -> None:
    value = getattr(settings, name)
    if isinstance(field, Choice):
        choices = SETTINGS[name].choices
        if name == "optimizer":
            choices = {each: choices[each] for each in settings.optimizers}
        other = {} if value in choices else {value: SETTINGS[name].shown(value)}
        field.offer(dict(sorted({**choices, **other}.items())) if other else choices)
    elif isinstance(field, Entry):
        value = "" if value is None else SETTINGS[name].shown(value)
    field.display(value)
