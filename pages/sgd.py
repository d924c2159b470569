from pltool._ui import function_page

function_page(
    "sgd",
    title="Stochastic gradient descent",
    look_for="Single runs wander. Where a bound applies, it is their mean that stays under it.",
)
