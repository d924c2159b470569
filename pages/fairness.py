from pltool._ui import fairness_page

fairness_page(
    title="Making a classifier fair",
    look_for="Watch λ lean on each group that is outside its band, and see what that costs.",
)
