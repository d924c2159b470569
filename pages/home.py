from pltool._ui import home_page

home_page(
    title="Watch constrained optimization converge",
    introduction=(
        r"Two players solve $\min g_0(\theta)$ subject to $g_i(\theta) \le 0$: θ descends, while λ "
        "shifts its weight to whichever constraint is broken. pltool runs the algorithms, counts "
        "their gradient calls, and draws each theorem's bound over what really happened."
    ),
    preset="lens",
)
