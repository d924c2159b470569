"""The colours of the player's light theme, by role."""

import numpy as np

ROLES = {
    "paper": "#ffffff",
    "ink": "#1c2333",
    "muted": "#737d90",
    "grid": "#e9ecf2",
    "theta": "#d6195c",
    "theory": "#1c2333",
    "budget": "#7a4fd0",
    "other": "#4d8a94",
    "feasible": "#ffeb8a",
    "fieldLow": "#9db3d6",
    "fieldHigh": "#f8fafd",
    "fieldLine": "#5f7aa8",
    "heat": "#2b4a80",
}
PLAYERS = "#d6195c", "#6b3fc9", "#1c2333", "#1497b5"
SERIES = "#1a6fd4", "#cf7a00", "#00866b", "#a0459c", "#3aa3c9", "#7d6240", "#7c8a00", "#17452a"
INK, PAPER = ROLES["ink"], ROLES["paper"]
_LIGHTEST_TEXT = 100


def color_of(role: str) -> str:
    if role in ROLES:
        return ROLES[role]
    if role.startswith("player"):
        return PLAYERS[int(role[-1])]
    index = int(role[1:])
    return SERIES[index and 1 + (index - 1) % (len(SERIES) - 1)]


def rgb_of(color: str) -> list[int]:
    return list(bytes.fromhex(color[1:]))


def mixed(first: str, second: str, share: float) -> str:
    rgb = (1 - share) * np.array(rgb_of(first)) + share * np.array(rgb_of(second))
    return "#" + bytes(map(round, rgb.tolist())).hex()


def text_color(role: str) -> str:
    """Dark enough to be read when it is printed in grey."""
    color = color_of(role)
    grey = float(np.dot(rgb_of(color), [0.299, 0.587, 0.114]))
    return mixed(color, "#000000", max(0, 1 - _LIGHTEST_TEXT / grey))
