"""The names of classes that scikit-learn's `cross_val_predict` has replaced with 0 and 1.

It does that for probabilities, and has no way to tell an estimator. Only its own label encoder
knows which number `pos_label` has become, so that is read from the call stack.
"""

import sys
from traceback import walk_stack
from types import FrameType
from typing import Any

_CALLER, _FOLD = "cross_val_predict", "_fit_and_predict"


def encoded_classes() -> list[Any] | None:
    """In the process of the `cross_val_predict` that made this call, if one did."""
    # With n_jobs, another thread may advance its generator of folds. They have the same y.
    labels = [each.f_locals.get("y") for each in _frames(_CALLER, sys._getframe())]
    for top in sys._current_frames().values() if labels else ():
        for frame in _frames(_CALLER, top):
            for value in frame.f_locals.values() if frame.f_locals.get("y") is labels[0] else ():
                if type(value).__name__ == "LabelEncoder" and len(value.classes_) == 2:
                    return value.classes_.tolist()
    return None


def classes_are_encoded() -> bool:
    """Whether this call is part of a fold that asks for probabilities, in any process."""
    return any(each.f_locals.get("method") != "predict" for each in _frames(_FOLD, sys._getframe()))


def _frames(function: str, top: FrameType) -> list[FrameType]:
    """Those of scikit-learn's function, and of the generators inside it."""
    return [
        frame
        for frame, _ in walk_stack(top)
        if frame.f_code.co_qualname.partition(".")[0] == function
        and frame.f_globals.get("__name__", "").startswith("sklearn.")
    ]
