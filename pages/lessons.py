from pltool._ui import lessons_page

lessons_page(
    title="Lessons",
    introduction=(
        "Each takes ten to fifteen minutes. You predict, watch what the algorithm really does, "
        "and finish with a challenge that the engine marks."
    ),
)
