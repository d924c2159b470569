"""The text that each lab's editor starts with. Each does well on its lab's opening preset."""

EXAMPLES = {
    "descent": """\
def momentum(x, oracle):
    # The oracle has gradient(x), value(x) and project(x).
    step, carry = 0.3, 0.5
    previous = x
    while True:
        move = -step * oracle.gradient(x) + carry * (x - previous)
        x, previous = oracle.project(x + move), x
        yield x
""",
    "game": """\
def ascent(m):
    # Yield m multipliers, and be sent the m constraints' values.
    step = 0.1
    multipliers = np.zeros(m)
    while True:
        violations = yield multipliers
        multipliers = np.maximum(0, multipliers + step * violations)
""",
    "race": """\
def damped(m):
    # Yield m multipliers, and be sent the m constraints' values.
    step, damping = 0.4, 2.0
    total = multipliers = np.zeros(m)
    while True:
        violations = yield multipliers
        total = np.maximum(0, total + step * violations)
        multipliers = np.maximum(0, total + damping * violations)
""",
}
