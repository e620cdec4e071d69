"""The table of figures and panels. It is here, below them, since a scene names those on show."""

from dataclasses import dataclass, field

from gdviz.scenes.scene import OVERLAYS, Scene


@dataclass(frozen=True)
class Part:
    title: str
    place: str = ""  # "main", or "extra" for the spare slot; else it stands in for another part.
    needs_data: bool = False
    panel: bool = False  # A widget of the window's. Any other is drawn by figures/plots/KEY.py.
    # In its heading: commands or menus, with their short labels; and keys of `PICKERS`.
    switches: dict[str, str] = field(default_factory=dict)
    pickers: tuple[str, ...] = ()


_PAIR = ("across", "up")
# In the order of the menus, and so of their number keys.
PARTS = {
    "fit": Part("Fit", "main", needs_data=True, switches={"on_fit": "Show"}),
    "cost": Part("Cost", "main", switches={"log_cost": "log"}),
    "contour": Part(
        "Contour", "main", pickers=_PAIR,
        switches={"equal_axes": "1:1", "surface_3d": "3D", "overlays": "Show"},
    ),
    "surface": Part("Surface", pickers=_PAIR, switches={"log_height": "log", "surface_3d": "3D"}),
    "curve": Part("Curve"),
    "working": Part(
        "Working", "main", panel=True, switches={"copy_text": "Copy", "copy_latex": "LaTeX"}
    ),
    "runs": Part("Runs compared", "extra", panel=True),
    "sweep": Part("Choosing α", "extra", pickers=("sweep_steps",)),
    "coefficients": Part("Coefficients", "extra"),
    "ridge": Part("Choosing λ", "extra", needs_data=True),
    "slope": Part("Slope", "extra", pickers=("slope_of",), switches={"extra_rows": "Rows"}),
    "rows": Part(
        "Rows of the batch", "extra", needs_data=True, panel=True, switches={"extra_slope": "Slope"}
    ),
    "residuals": Part("Residuals", "extra", needs_data=True),
    "answer": Part(
        "Answer and predictions", "extra", needs_data=True, panel=True,
        switches={"copy_answer": "Copy", "predict": "Predict a file…"},
    ),
    "code": Part(
        "Your code", panel=True,
        switches={"show_fault": "Show me", "edit_code": "Edit", "stop_checking": "Close"},
    ),
}  # fmt: skip

FIGURES = tuple(key for key, part in PARTS.items() if not part.panel)
PANELS = tuple(key for key, part in PARTS.items() if part.panel)
NEEDS_DATA = tuple(key for key, part in PARTS.items() if part.needs_data)
MAIN_PLOTS = {key: part.title for key, part in PARTS.items() if part.place == "main"}
EXTRAS = {key: part.title for key, part in PARTS.items() if part.place == "extra"}


def is_straight(scene: Scene) -> bool:
    """Whether the fit is a straight line, which can be moved by hand."""
    return bool(scene.regression and scene.regression.size == 2 and not scene.regression.classes)


def overlay_applies(scene: Scene, name: str) -> bool:
    model, bowl = scene.regression, scene.coming.cost_function.bowl
    if name == "lines":
        return bool(model and len(model.dataset.x_names) <= 1 + bool(model.classes))
    if name == "squares":
        return bool(model and not model.loss.curvature)
    if name in ("hessian", "ridge") and not scene.shows_answer:  # Both point at the minimum.
        return False
    if scene.has_one_theta:
        return False
    if name == "hessian":
        return bool(bowl and bowl.is_quadratic)
    if name == "basins":  # A loss that straightens out throws no start off, so it has no edges.
        return not (model and model.loss.curvature)
    return name == "field" or bool(model)


def overlays_shown(scene: Scene, among: dict[str, str] = OVERLAYS) -> tuple[str, ...]:
    chosen = (name for name in among if name in scene.view.overlays)
    return tuple(name for name in chosen if overlay_applies(scene, name))
