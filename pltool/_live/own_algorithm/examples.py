"""The text that each lab's editor starts with. Each does well on its lab's opening preset."""

EXAMPLES = {
    "descent": """\
def momentum(x, oracle):
    # The oracle has gradient(x), value(x)
    # and project(x). Yield each new point.
    step, carry = 0.3, 0.5
    previous = x
    while True:
        move = carry * (x - previous)
        move -= step * oracle.gradient(x)
        x, previous = oracle.project(x + move), x
        yield x
""",
    "game": """\
def ascent(m):
    # Yield m multipliers, and be sent
    # the values g of the m constraints.
    step = 0.1
    prices = np.zeros(m)
    while True:
        g = yield prices
        prices = np.maximum(0, prices + step * g)
""",
    "race": """\
def damped(m):
    # Yield m multipliers, and be sent
    # the values g of the m constraints.
    squares, brake = 0.1, 2.0
    total = prices = np.zeros(m)
    while True:
        g = yield prices
        squares += g @ g
        move = g / np.sqrt(squares)
        total = np.maximum(0, total + move)
        prices = np.maximum(0, total + brake * move)
""",
}
