"""A page as a notebook's output, which needs no extension and survives being saved."""

from base64 import b64encode
from html import escape

from gdviz.export.options import ExportOptions
from gdviz.export.page import markup
from gdviz.export.page.player import page
from gdviz.export.writing import as_svg
from gdviz.figures.picture import Picture

_STILL = ExportOptions(size=(900, 520))
_STYLE = (
    ".gdviz iframe + img { display: none !important; } @media (scripting: none) {"
    ".gdviz iframe { display: none; } .gdviz iframe + img { display: block !important; } }"
)


def output(picture: Picture, summary: str) -> str:
    """Each page has a frame to itself. A viewer that strips frames is left with the picture."""
    still = b64encode(as_svg(picture, _STILL).encode()).decode()
    name = markup.text(f"Gradient descent: {picture.scene.run.objective.name}")
    return (
        f'<div class="gdviz"><style>{_STYLE}</style>'
        f'<iframe title="{name}" style="width:100%;height:620px;border:0" '
        f'srcdoc="{escape(page([picture], ExportOptions()))}"></iframe>'
        f'<img alt="{name}" src="data:image/svg+xml;base64,{still}">'
        f"<details><summary>The fit as text</summary><pre>{markup.text(summary)}</pre></details>"
        "</div>"
    )
