"""Every term that the product defines, by topic. docs/glossary.md is made from this file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    name: str
    meaning: str
    spellings: tuple[str, ...] = ()
    """How running text writes it. An everyday word has none, and is only looked up."""
    labs: tuple[str, ...] = ()
    """If given, the spellings have this meaning in these labs alone."""
    not_in: tuple[str, ...] = ()
    """Labs in which they mean something else."""


TOPICS: dict[str, tuple[Term, ...]] = {
    "Functions and descent": (
        Term(
            "θ",
            "The point that an algorithm moves: all the variables of the problem together.",
            ("θ",),
        ),
        Term(
            "objective",
            "The function to be made as small as possible. It is written f, or g₀ where there are "
            "constraints.",
            ("objective",),
        ),
        Term(
            "domain Θ",
            "The set that θ must stay in, such as a box or a ball. It is enforced by projection, "
            "and has no multiplier.",
            ("domain", "Θ"),
        ),
        Term(
            "projection Π",
            "Π(x) is the point of the domain that is nearest to x. A step that leaves the domain "
            "is brought back by it.",
            ("projection", "Π"),
        ),
        Term(
            "gradient ∇f",
            "The direction in which f rises fastest, with that slope as its length. Descent steps "
            "the opposite way.",
            ("∇f",),
        ),
        Term(
            "step size η",
            "The number that scales an update, such as the gradient in a step of descent. A "
            "larger one moves faster, and may overshoot.",
            ("step size", "η"),
        ),
        Term(
            "oracle",
            "What an algorithm asks for a gradient or a value. It counts the calls, and that "
            "count is the algorithm's cost.",
            ("oracle", "gradient call"),
        ),
        Term(
            "gap",
            "How far the function's value is above its least value on the domain. It is 0 at a "
            "minimizer. With constraints, it is measured from the best feasible value.",
            ("gap",),
            not_in=("duality",),
        ),
        Term(
            "accuracy ε",
            "The gap that counts as near enough to the minimum.",
            ("ε",),
            labs=("game", "race", "tracking", "descent"),
        ),
        Term(
            "convex",
            "A function is convex if it never rises above a chord between two points of its "
            "graph, so that every local minimum is global. A set is convex if it holds the "
            "segment between any two of its points.",
            ("convex",),
        ),
        Term(
            "star-convex",
            "Never rising above a chord that ends at the minimizer. It is weaker than being "
            "convex, which asks that of every chord.",
            ("star-convex",),
        ),
        Term(
            "strongly convex",
            "Curving upwards by at least some μ > 0, in every direction and at every point. Such "
            "a function is also PL.",
            ("strongly convex",),
        ),
        Term(
            "smoothness β",
            "The most that the gradient can change over a unit of distance. The function then "
            "stays under a parabola of curvature β, so a step of 1/β never goes uphill.",
            ("β",),
        ),
        Term(
            "D",
            "A measure of the progress that one projected step of 1/β promises: f falls by at "
            "least D/(2β). Where the projection does nothing, D is ‖∇f‖².",
            ("D",),
            labs=("descent", "landscape", "tracking", "game", "race"),
        ),
        Term(
            "PL",
            "The Polyak–Łojasiewicz inequality, D/2 ≥ μ · gap, which with no constraint is ½‖∇f‖² "
            "≥ μ · gap. It says that the function is steep wherever it is high, so descent "
            "converges quickly even without convexity.",
            ("PL", "Polyak–Łojasiewicz"),
        ),
        Term(
            "PL ratio",
            "D/(2 · gap) at one point. Its least value on the domain is the PL constant μ.",
            ("PL ratio",),
        ),
        Term(
            "PL constant μ",
            "The μ of the PL inequality. The larger it is, the steeper the function must be at a "
            "given gap.",
            ("μ",),
        ),
        Term(
            "KŁ",
            "The Kurdyka–Łojasiewicz inequality, a weaker form of PL that allows a flatter bottom. "
            "The gap may then fall only like a power of the number of steps.",
            ("KŁ", "Kurdyka–Łojasiewicz"),
        ),
        Term(
            "condition number κ",
            "β/μ. Each step of 1/β removes at least the share 1/κ of the gap, so a larger κ means "
            "more steps.",
            ("condition number", "κ"),
        ),
        Term(
            "certificate",
            "An upper bound on the gap after a step, (D/2)(1/μ − 1/β). It needs no further "
            "gradient and no knowledge of the minimum, so an algorithm can use it to stop.",
            ("certificate", "certified"),
        ),
        Term(
            "momentum",
            "A share of the last move that is added to the next one. It builds up speed along a "
            "shallow valley.",
            ("momentum",),
        ),
        Term(
            "line search",
            "Trying step sizes until one lowers the function by enough. Backtracking halves the "
            "step after each failure.",
            ("line search", "backtracking"),
        ),
        Term(
            "Hessian ∇²f",
            "The matrix of second derivatives, which gives the curvature in every direction. "
            "Newton's method steps to the lowest point of the quadratic model that it defines.",
            ("Hessian", "∇²f"),
        ),
        Term(
            "subgradient",
            "The slope of a line or plane that touches a convex function from below. At a kink "
            "there are many, and any of them stands in for the gradient.",
            ("subgradient",),
        ),
        Term(
            "rival",
            "Another method that runs from the same start as the chosen one, for comparison.",
            ("rival",),
        ),
        Term(
            "guarantee",
            "A bound that a theorem promises for an algorithm, under stated assumptions. Each run "
            "is checked against it, and it is drawn dashed.",
            ("guarantee",),
        ),
        Term(
            "witness",
            "A point or a chord that shows a claim to be false. In the projection lab it is the "
            "point w that tours the set in search of such a place.",
            ("witness",),
        ),
    ),
    "Noise": (
        Term(
            "SGD",
            "Stochastic gradient descent, which steps along a noisy estimate of the gradient, "
            "such as that of a few rows of data.",
            ("SGD",),
        ),
        Term(
            "schedule",
            "The rule that gives the size of each step, such as a constant or one that shrinks "
            "like 1/√k.",
            ("schedule",),
        ),
        Term(
            "ensemble",
            "Many independent runs from one start. Their mean estimates the expectation that a "
            "theorem bounds.",
            ("ensemble",),
            labs=("sgd",),
        ),
        Term(
            "noise floor",
            "The level at which the mean gap stops falling under a constant step, because noise "
            "undoes as much as descent gains. On a PL function it is at most ηβσ²/(2μ), where σ² "
            "is the noise's variance.",
            ("noise floor",),
        ),
        Term(
            "minibatch",
            "The rows of data whose gradients are averaged for one step. More rows give less "
            "noise, at more cost.",
            ("minibatch", "batch"),
        ),
    ),
    "Tracking a moving function": (
        Term(
            "drift Cₜ",
            "The most that the function changes, anywhere on the domain, from round t − 1 to "
            "round t. In the game it is λ's move that changes it.",
            ("drift", "Cₜ"),
        ),
        Term(
            "OGD",
            "Online gradient descent: projected gradient steps on a function that changes from "
            "round to round. An OGD call is one gradient with its step.",
            ("OGD", "online gradient descent"),
        ),
        Term(
            "budget τₜ",
            "The number of steps that is sure to bring round t's gap back under ε. After the "
            "first round it is κ ln(1 + 2Cₜ/ε), rounded up.",
            ("budget", "τₜ"),
        ),
        Term(
            "closed form",
            "The theorem's formula for the steps of a whole run: κ ln(gap/ε) to close the first "
            "gap, and κ ln(1 + 2Cₜ/ε) for each round. Unlike the budget, it is not rounded up.",
            ("closed form",),
            labs=("game", "race", "tracking"),
        ),
        Term(
            "first gap M",
            "In tracking, a bound on the gap at the start. It sets the first round's budget.",
            ("M",),
            labs=("tracking",),
        ),
        Term(
            "warm start",
            "Beginning each round at the point where the last one ended. If the function has "
            "moved little, few steps are needed.",
            ("warm start", "warm-started"),
        ),
        Term(
            "cold start",
            "Beginning every round again from the first point, so that earlier work is lost.",
            ("cold start",),
        ),
        Term(
            "envelope",
            "A bound on the gap that follows the steps really taken. Each drift raises it by 2Cₜ, "
            "and each step multiplies it by 1 − 1/κ.",
            ("envelope",),
        ),
    ),
    "Constraints and prices": (
        Term(
            "constraint gᵢ",
            "A condition that the answer must meet, written gᵢ(θ) ≤ 0. It binds, or is active, "
            "where gᵢ is exactly 0.",
            ("constraint",),
        ),
        Term(
            "feasible",
            "Meeting every constraint.",
            ("feasible",),
        ),
        Term(
            "violation",
            "How far a constraint's gᵢ is above 0. For several constraints it is the largest of "
            "these.",
            ("violation",),
        ),
        Term(
            "optimal value p*",
            "The least value of the objective among the feasible points.",
            ("p*",),
        ),
        Term(
            "Lagrangian L",
            "The objective and the constraints added into one function, each times its weight: "
            "L(θ, λ) = λ₀g₀ + λ₁g₁ + … + λₘgₘ. A textbook fixes λ₀ at 1.",
            ("Lagrangian", "L"),
            labs=("game", "race", "duality", "fairness"),
        ),
        Term(
            "multiplier λ",
            "The weight of a constraint in the Lagrangian. The larger it is, the more θ pays for "
            "violating that constraint.",
            ("multiplier", "λ"),
            not_in=("regret",),
        ),
        Term(
            "price",
            "A multiplier, read as the charge for each unit of violation. At the optimum it is, "
            "up to sign, the rate at which the optimal value changes as the constraint is "
            "loosened.",
            ("price",),
            labs=("game", "race", "duality"),
        ),
        Term(
            "classical multipliers",
            "The multipliers on a textbook's scale, where the objective has weight 1. From "
            "weights that add up to 1 they are λᵢ/λ₀.",
            ("classical multiplier",),
        ),
        Term(
            "simplex",
            "All lists of weights that are at least 0 and add up to 1. For three weights it is a "
            "triangle.",
            ("simplex",),
        ),
        Term(
            "penalty",
            "A charge that grows with the square of a violation, scaled by c. Alone it leaves θ a "
            "little infeasible, and with multipliers it makes the augmented Lagrangian.",
            ("penalty",),
            labs=("game", "race"),
        ),
        Term(
            "effective weights",
            "The weight that each constraint's gradient really has in θ's step. Under a penalty c "
            "it is max(0, λᵢ + c·gᵢ).",
            ("effective weight",),
        ),
        Term(
            "barrier",
            "The term −Σ ln(−gᵢ), which rises without limit at the boundary and so keeps θ "
            "strictly feasible.",
            ("barrier",),
        ),
        Term(
            "central path",
            "The curve of the minimizers of t·g₀ plus the barrier, as t grows. On a convex "
            "problem with m inequalities, each is within m/t of the optimal value.",
            ("central path",),
        ),
        Term(
            "dual function q",
            "The least value of the Lagrangian over θ, for given multipliers. In a minimization "
            "it is never above the optimal value, and its largest value is called d*.",
            ("dual function", "q(λ)", "d*"),
        ),
        Term(
            "duality gap",
            "The distance between the optimal value p* and the best bound d* that multipliers can "
            "give. Strong duality means that it is 0.",
            ("duality gap", "strong duality"),
        ),
        Term(
            "KKT conditions",
            "The Karush–Kuhn–Tucker conditions: θ is feasible, the Lagrangian's gradient "
            "vanishes, no inequality's multiplier is negative, and only binding constraints have "
            "a nonzero one. In a convex problem they prove that θ is optimal.",
            ("KKT",),
        ),
        Term(
            "Slater's condition",
            "Some point meets every inequality strictly, except that affine ones need only be "
            "met. A convex problem that meets it has no duality gap.",
            ("Slater's condition", "Slater"),
        ),
    ),
    "The game": (
        Term(
            "λ-player",
            "The side of the game that sets the weights λ. It sees only the constraints' values, "
            "and gains by weighting those that are violated.",
            ("λ-player",),
        ),
        Term(
            "θ-player",
            "The side of the game that moves θ, to lower the Lagrangian at the present weights.",
            ("θ-player",),
        ),
        Term(
            "move",
            "What one player does in one round: a choice of weights for λ, and one or more steps "
            "for θ.",
        ),
        Term(
            "order of play",
            "Who sees what in a round. In alternating play θ responds to this round's λ, and in "
            "simultaneous play each responds to the other's last move.",
            ("order of play",),
        ),
        Term(
            "payoff Δ",
            "What each option pays in a round. In the game it is (0, g₁, …, gₘ): each constraint "
            "pays its value, and the objective pays nothing.",
            ("payoff", "Δ"),
        ),
        Term(
            "regret",
            "How much better a player would have done, per round, by keeping to the best single "
            "choice in hindsight. It is also called external regret.",
            ("regret", "external regret"),
        ),
        Term(
            "internal regret",
            "The gain per round, in hindsight, from the best one replacement, such as playing B "
            "whenever A was played.",
            ("internal regret",),
        ),
        Term(
            "swap regret ρ",
            "The gain per round, in hindsight, from giving every option its own best replacement. "
            "In the game, a small one makes the mixture nearly feasible.",
            ("swap regret",),
        ),
        Term(
            "Hedge",
            "A rule that multiplies each option's weight by exp(η · its payoff), and rescales the "
            "weights to add up to 1. Its external regret vanishes, but its swap regret need not.",
            ("Hedge",),
        ),
        Term(
            "matrix M",
            "The swap-regret player's memory. Column j says what share of option j's weight to "
            "pass to each option, and the player plays the weights that this leaves unchanged: Mλ "
            "= λ.",
            ("M",),
            labs=("game", "race", "regret"),
        ),
        Term(
            "proxy",
            "A smooth stand-in for a constraint that has no useful gradient. θ descends on the "
            "proxy, while λ is paid by the true constraint.",
            ("proxy", "proxies"),
        ),
        Term(
            "mixture",
            "A random choice among several points or models, each with its own probability. The "
            "game's guarantee is about the mixture of its rounds, which can meet the constraints "
            "on average where no single round does.",
            ("mixture",),
        ),
        Term(
            "shrinking",
            "Choosing new probabilities for the rounds, by a linear program, to get the best "
            "feasible mixture of them. It keeps at most m + 1 rounds for m constraints.",
            ("Shrinking", "shrunk"),
            labs=("game", "race", "fairness"),
        ),
        Term(
            "Nash gap",
            "How much the two players together could gain if each changed its average play alone. "
            "It is 0 at an equilibrium.",
            ("Nash gap",),
        ),
        Term(
            "reference",
            "The best answer known, found by means that share nothing with the players. A game's "
            "gap is measured from it.",
            ("reference",),
            labs=("game", "race"),
        ),
        Term(
            "units",
            "The size of each function near θ. Dividing by them lets a player treat functions of "
            "very different scales alike.",
        ),
        Term(
            "entrant",
            "One pair of a λ-player and a θ-player in a race, with their order of play.",
            ("entrant",),
        ),
        Term(
            "arrival",
            "In a race of games, the first round from which the violation and the gap stay within "
            "the tolerance to the end. In descent, the first step whose gap is at most ε.",
            ("arrival", "arrived"),
        ),
    ),
    "Fairness": (
        Term(
            "favourable outcome",
            "The one of the label's two values that a person would want, such as being hired.",
            ("favourable outcome", "favourable"),
        ),
        Term(
            "selection rate",
            "The share of a group that gets the favourable decision.",
            ("selection rate",),
        ),
        Term(
            "true-positive rate",
            "Among the rows whose real outcome is favourable, the share that gets the favourable "
            "decision.",
            ("true-positive rate",),
        ),
        Term(
            "false-positive rate",
            "Among the rows whose real outcome is not favourable, the share that gets the "
            "favourable decision.",
            ("false-positive rate",),
        ),
        Term(
            "rule",
            "A limit on how far the groups' rates may differ. The four-fifths rule asks that each "
            "group's selection rate be at least 0.8 times every other's.",
            ("rule",),
            labs=("fairness",),
        ),
        Term(
            "tally",
            "The number of favourable decisions for each group and real outcome. Every rate, and "
            "the error, is computed from it.",
            ("tally",),
        ),
        Term(
            "delivered model",
            "The model that is saved and judged. It is a single model if one meets the rule at "
            "nearly the mixture's error, and otherwise usually a mixture with its draws.",
            ("delivered model", "delivered"),
            labs=("fairness",),
        ),
        Term(
            "draw",
            "The random number that picks which member of a mixture decides a row. It depends "
            "only on the row's features and the saved model, so equal rows get equal decisions.",
        ),
        Term(
            "held-out rows",
            "Rows that are kept out of training, to show how the model does on people whom it has "
            "not seen.",
            ("held-out", "held out"),
        ),
        Term(
            "audit",
            "Counting a model's real decisions on one set of rows, and checking their rates "
            "against the rule.",
            ("audit",),
        ),
        Term(
            "frontier",
            "The least expected error that was found at each level of a rule. It shows what more "
            "strictness costs.",
            ("frontier",),
        ),
        Term(
            "trivial model",
            "A model whose error is within 1% of that of giving everyone the same decision. That "
            "decision meets every rule, and is of no use.",
            ("trivial model", "trivial"),
            labs=("fairness",),
        ),
    ),
}
