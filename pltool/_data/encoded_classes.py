"""The names of classes that a scikit-learn wrapper has replaced with 0 and 1.

The wrappers have no way to tell an estimator. Only they know which number `pos_label` has
become, so that is read from the call stack.
"""

import sys
from collections.abc import Iterator
from traceback import walk_stack
from types import FrameType
from typing import Any

from pltool._engine.core.errors import FieldError

_ENCODERS = {
    "cross_val_predict": "le",
    "_BaseVoting.fit": "self",
    "_BaseStacking.fit": "self",
    "_parallel_build_estimators": "ensemble",
    "CalibratedClassifierCV.fit": "self",
    "OneVsRestClassifier.fit": "self",
    "OneVsOneClassifier.fit": "self",
}
"""Each function that renames the classes, and its variable whose `classes_` has the names."""
_TASKS = "_fit_and_predict", "_fit_single_estimator", "_fit_binary"
"""What those functions hand to other threads and processes, where the names are out of reach."""


def encoded_classes() -> list[Any] | None:
    """None if no caller has renamed them, and empty if one has and their names are not known."""
    frames = list(_frames(sys._getframe()))
    for frame in frames:
        if _function(frame) == "_fit_binary" and frame.f_locals.get("classes") is None:
            raise FieldError(
                "pos_label",
                "OutputCodeClassifier gives the classes random codes, so none of them is the "
                "favourable one. Use the FairClassifier without it.",
            )
    # The outermost has the user's own names.
    for frame in reversed(frames):
        function = _function(frame)
        if function in _TASKS and frame.f_locals.get("method") != "predict":
            return []
        for owner in _owners(frame) if function in _ENCODERS else ():
            encoder: Any = owner.f_locals.get(_ENCODERS[function])
            if hasattr(encoder, "classes_"):
                return encoder.classes_.tolist()
    return None


def _owners(frame: FrameType) -> Iterator[FrameType]:
    """With n_jobs, another thread may advance a function's generator. They have the same y."""
    yield frame
    for top in sys._current_frames().values():
        for other in _frames(top):
            is_same = _function(other) == _function(frame)
            if is_same and other.f_locals.get("y") is frame.f_locals.get("y"):
                yield other


def _function(frame: FrameType) -> str:
    """A generator counts as the function that it is in."""
    return frame.f_code.co_qualname.partition(".<locals>")[0]


def _frames(top: FrameType | None) -> Iterator[FrameType]:
    for frame, _ in walk_stack(top):
        if frame.f_globals.get("__name__", "").startswith("sklearn."):
            yield frame
