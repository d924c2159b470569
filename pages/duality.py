from pltool._ui import duality_page

duality_page(
    title="Duality and prices",
    look_for="Set the price λ, and watch the Lagrangian's minimizer move towards the optimum.",
)
