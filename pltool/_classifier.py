"""`pltool.FairClassifier`. It follows scikit-learn's conventions, and does not need it."""

import inspect
import warnings
from copy import deepcopy
from numbers import Integral
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pltool._data.encoded_classes import encoded_classes
from pltool._engine.core.errors import FieldError, PltoolError, suggest
from pltool._engine.core.progress import silent
from pltool._engine.fairness.models import ModelKind
from pltool._engine.fairness.rules import parse_rule
from pltool._labs.fairness import findings
from pltool._labs.fairness.model_file import SavedModel
from pltool._labs.fairness.study import run_study

_UNCHANGED = "$UNCHANGED$"  # As scikit-learn spells it.


class FairClassifier:
    """A classifier of two outcomes whose decisions meet a fairness rule on its training rows.

    rule: `four-fifths`, `ratio=r`, `parity=d`, `opportunity=r` or `odds=d`.
    model: `logistic`, or `network` for 16 hidden units beside it.
    pos_label: the favourable class. Only 0 and 1, False and True, or no and yes can do without.
    groups_as_features: let the model see the columns of X that hold the groups.
    randomize: allow a mixture. False takes the best single model, which may miss the rule.
    rounds: of the game. By default 100, or up to 320 for many groups.
    random_state: seeds the network and the mixture's draws. With None, each fit has a new seed.

    X may be a DataFrame with text and blanks. Once fitted it has `classes_`, `n_features_in_` and,
    for named columns, `feature_names_in_`.
    """

    classes_: NDArray[Any]
    _saved: SavedModel
    _favoured: int
    _metadata_request: Any
    _encoded_classes: list[Any] | None = None

    def __init__(
        self,
        rule: str = "four-fifths",
        *,
        model: ModelKind = "logistic",
        pos_label: Any = None,
        groups_as_features: bool = False,
        randomize: bool = True,
        rounds: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 0,
    ) -> None:
        self.rule = rule
        self.model = model
        self.pos_label = pos_label
        self.groups_as_features = groups_as_features
        self.randomize = randomize
        self.rounds = rounds
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        *,
        sensitive_features: Any = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """`sensitive_features` is one column of groups or several, or their names in X.

        A row's `sample_weight` counts in the error and in the rule's rates alike.
        """
        # This brings in pandas, which `import pltool` does without.
        from pltool._data.arguments import check_pairing, dataset_of, outcomes_of

        rule, seed = parse_rule(self.rule), _seed(self.random_state)
        if self.model not in get_args(ModelKind):
            raise FieldError("model", suggest(str(self.model), get_args(ModelKind)))
        if not isinstance(self.rounds or 0, Integral):
            raise FieldError("rounds", f"{self.rounds!r} is not allowed. Give a whole number.")
        check_pairing(X=X, y=y, sensitive_features=sensitive_features, sample_weight=sample_weight)
        classes, favoured, favourable = outcomes_of(y, self.pos_label, self._class_names())
        data = dataset_of(X, favourable, sensitive_features, sample_weight, self.groups_as_features)
        study = run_study(data, rule, self.model, self.rounds, seed, silent)
        doubts = findings.warnings(study, "shrunk" if self.randomize else "best")
        for doubt in (*data.warnings, *doubts):
            warnings.warn(doubt, stacklevel=2)

        self._saved, self._favoured = SavedModel.of(study, data.schema), favoured
        self.classes_, self.n_features_in_ = classes, len(data.schema.encoder.columns)
        vars(self).pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in getattr(X, "columns", [None])):
            self.feature_names_in_ = np.array(X.columns, dtype=object)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The chance of each *decision*, in the order of `classes_`. Not that of an outcome."""
        chances = self._decide(X)[0]
        return np.column_stack([1 - chances, chances][:: 1 if self._favoured else -1])

    def predict(self, X: Any) -> NDArray[Any]:
        """Drawn from `predict_proba`. Equal rows always get the same decision."""
        decided = self._decide(X)[1]
        return self.classes_[np.where(decided, self._favoured, 1 - self._favoured)]

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of `predict`."""
        from pltool._data.arguments import check_pairing

        check_pairing(X=X, y=y, sample_weight=sample_weight)
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=float)
        return float(np.average(self.predict(X) == np.ravel(y), weights=weights))

    def _decide(self, X: Any) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        from pltool._labs.fairness.predictions import decide

        if not hasattr(self, "classes_"):
            raise _not_fitted()
        chances, decided, notices = decide(self._saved, X, single=not self.randomize)
        for notice in notices:
            warnings.warn(notice, stacklevel=3)
        return chances, decided

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name in params.keys() - known.keys():
            raise FieldError(name, f"there is no such parameter. {suggest(name, known)}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (f"{k}={v!r}" for k, v in self.get_params().items() if v != defaults[k].default)
        return f"{type(self).__name__}({', '.join(changed)})"

    # The rest serve scikit-learn alone, so it is there to import.

    def _renamed_classes(self) -> list[Any] | None:
        found = encoded_classes()
        return found if self._encoded_classes is None else self._encoded_classes

    def _class_names(self) -> list[Any] | None:
        names = self._renamed_classes()
        if names is None or len(names) == 2:
            return names
        if self.pos_label is not True:
            raise FieldError(
                "pos_label",
                "scikit-learn has renamed the classes 0 and 1, so the favourable one is not "
                "known. Give y as True and False, with pos_label=True.",
            )
        return None

    def __sklearn_clone__(self) -> Self:
        """It takes the classes' names along, since it may be fitted in another process."""
        from sklearn import base  # type: ignore[import-untyped, import-not-found, unused-ignore]

        clone = type(self)(**{k: base.clone(v, safe=False) for k, v in self.get_params().items()})
        if hasattr(self, "_metadata_request"):
            clone._metadata_request = self.get_metadata_routing()
        if (names := self._renamed_classes()) is not None:
            clone._encoded_classes = names
        return clone

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # type: ignore[import-untyped, import-not-found, unused-ignore]

        return utils.Tags(
            estimator_type="classifier",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(multi_class=False),
            input_tags=utils.InputTags(sparse=True, categorical=True, string=True, allow_nan=True),
        )

    def get_metadata_routing(self) -> Any:
        from sklearn import utils  # type: ignore[import-untyped, import-not-found, unused-ignore]

        if (kept := getattr(self, "_metadata_request", None)) is not None:
            return deepcopy(kept)
        request = utils.metadata_routing.MetadataRequest(owner=type(self).__name__)
        request.fit.add_request(param="sensitive_features", alias=True)
        request.fit.add_request(param="sample_weight", alias=None)
        request.score.add_request(param="sample_weight", alias=None)
        return request

    def set_fit_request(
        self,
        *,
        sensitive_features: bool | str | None = _UNCHANGED,
        sample_weight: bool | str | None = _UNCHANGED,
    ) -> Self:
        """Says what a pipeline or a search should pass to `fit`, and under which names."""
        return self._request(
            "fit", sensitive_features=sensitive_features, sample_weight=sample_weight
        )

    def set_score_request(self, *, sample_weight: bool | str | None = _UNCHANGED) -> Self:
        return self._request("score", sample_weight=sample_weight)

    def _request(self, method: str, **aliases: bool | str | None) -> Self:
        request = self.get_metadata_routing()
        for name, alias in aliases.items():
            if alias != _UNCHANGED:
                getattr(request, method).add_request(param=name, alias=alias)
        self._metadata_request = request
        return self


def _seed(random_state: Any) -> int:
    if isinstance(random_state, Integral) and int(random_state) >= 0:
        return int(random_state)
    source = np.random.default_rng() if random_state is None else random_state
    if not isinstance(source, np.random.RandomState | np.random.Generator):
        raise FieldError(
            "random_state",
            f"{random_state!r} is not allowed. Give a whole number from 0, a generator or None.",
        )
    return int.from_bytes(source.bytes(4))


def _not_fitted() -> PltoolError:
    """Where scikit-learn is installed, it is that package's NotFittedError as well."""
    message = "This FairClassifier is not fitted yet. Call fit first."
    try:
        from sklearn import exceptions  # type: ignore[import-untyped, import-not-found, unused-ignore]
    except ImportError:
        return PltoolError(message)
    # The class is made here, so a worker process sends its error back as scikit-learn's own.
    members = {"__reduce__": lambda _: (exceptions.NotFittedError, (message,))}
    return type("NotFittedError", (PltoolError, exceptions.NotFittedError), members)(message)
