from pltool._ui import lab_page

lab_page(
    "sgd",
    title="Stochastic gradient descent",
    look_for="Single runs wander. It is their mean that stays under the dashed bound.",
)
