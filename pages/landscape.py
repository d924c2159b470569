from pltool._ui import lab_page

lab_page(
    "landscape",
    title="What PL means",
    look_for="Click to move the start. PL asks that the ratio on the map stays above some μ > 0.",
)
