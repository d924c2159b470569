from pltool._ui import lab_page

lab_page(
    "projection",
    title="Projection onto a set",
    look_for="Drag the points. On a convex set the angle stays obtuse and distances never grow.",
)
