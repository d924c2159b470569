"""What a page can preview while a handle or a slider is held."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pltool._experiment.schema import Table
from pltool._pages.elements import Slider


@dataclass
class Previews:
    of_figure: Callable[[Table], bytes | None] = lambda edits: None
    sliders: dict[tuple[str, str], Slider] = field(default_factory=dict)
    """By the name and the title under which the browser knows them."""

    def answer(self, asked: Any) -> bytes | None:
        """`asked` is whatever JSON the browser sent."""
        match asked:
            case {"edits": dict(edits)}:
                return self.of_figure(edits)
            case {"slider": str(name), "title": str(title), "label": str(label)}:
                slider = self.sliders.get((name, title))
                if slider and label in slider.options.values():
                    return self.of_figure(slider.edits(slider.labelled(label)))
        return None
