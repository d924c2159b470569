"""A lesson's words as HTML. The app and the static site show what this gives, and nothing else."""

from dataclasses import dataclass

from pltool._lessons.definitions import with_definitions
from pltool._lessons.lesson import Challenge, Estimate, Lesson, Prediction, Prose, Step
from pltool._lessons.pictures import Locate
from pltool._lessons.quantities import Quantities
from pltool._lessons.reading import is_built_in
from pltool._render.markup import to_html


@dataclass(frozen=True)
class Typesetter:
    locate: Locate
    quantities: Quantities | None = None
    """The run whose numbers go into the words."""

    def paragraphs(self, prose: Prose, lead: str = "") -> str:
        """`lead` is a word in bold, which runs into the first paragraph."""
        html = self._html(prose, inline=False)
        if not lead:
            return html
        if html.startswith("<p>"):
            return f"<p><strong>{lead}</strong> {html.removeprefix('<p>')}"
        return f"<p><strong>{lead}</strong></p>{html}"

    def line(self, prose: Prose) -> str:
        return self._html(prose, inline=True)

    def title(self, part: Lesson | Step) -> str:
        return self.line(Prose(part.title, part.place))

    def opening(self, step: Step) -> str:
        return f"<h2>{self.title(step)}</h2>{self._defined(step, step.opening)}"

    def closing(self, step: Step, lead: str = "") -> str:
        return self._defined(step, step.closing, lead, earlier=self.paragraphs(step.opening))

    def question(self, prediction: Prediction | Estimate) -> str:
        return self.paragraphs(prediction.question, "Predict.")

    def goals(self, challenge: Challenge) -> list[str]:
        return [self.line(words) for words in challenge.wordings]

    def _defined(self, step: Step, prose: Prose, lead: str = "", earlier: str = "") -> str:
        """A teacher may use the glossary's words in other senses, so their text is left alone."""
        html = self.paragraphs(prose, lead)
        if not (step.data and is_built_in(prose.place.file)):
            return html
        return with_definitions(html, step.data["lab"], str(prose.place.line), earlier)

    def _html(self, prose: Prose, inline: bool) -> str:
        text = self.quantities.fill(prose) if self.quantities else prose.text
        return to_html(text, lambda address: self.locate(address, prose.place.file), inline)
