"""`pltool.FairClassifier`. It follows scikit-learn's conventions, and does not need it."""

import inspect
import warnings
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pltool._engine.errors import FieldError, PltoolError, suggest
from pltool._engine.fairness.models import ModelKind
from pltool._engine.fairness.rules import parse_rule
from pltool._engine.progress import silent

if TYPE_CHECKING:
    from pltool._data import Dataset


class FairClassifier:
    """A classifier of two outcomes that meets a fairness rule on its training rows.

    rule: `ratio=r`, `four-fifths`, `parity=d`, `opportunity=r` or `odds=d`.
    model: `logistic`, or `network` for 16 hidden units beside it.
    pos_label: the favourable class. By default it is the greater of the two, as 1 is of 0 and 1.
    randomize: decide by the mixture. False takes the best single model, which may miss the rule.
    rounds: of the game. By default 100, or up to 320 for many groups.
    random_state: seeds the network and the mixture's draws.

    X may be a DataFrame with text and blanks. Once fitted it has `classes_`, `n_features_in_` and,
    for named columns, `feature_names_in_`.
    """

    def __init__(
        self,
        rule: str = "ratio=0.8",
        *,
        model: ModelKind = "logistic",
        pos_label: Any = None,
        randomize: bool = True,
        rounds: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.rule = rule
        self.model = model
        self.pos_label = pos_label
        self.randomize = randomize
        self.rounds = rounds
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike, *, sensitive_features: Any) -> Self:
        """`sensitive_features` is one column of groups, or several. Predicting does not need it."""
        # These bring in pandas, which `import pltool` does without.
        from pltool._labs.fairness import findings
        from pltool._labs.fairness.model_file import SavedModel
        from pltool._labs.fairness.study import conduct

        rule = parse_rule(self.rule)
        if self.model not in get_args(ModelKind):
            raise FieldError("model", suggest(str(self.model), get_args(ModelKind)))
        for name, value in (("rounds", self.rounds or 0), ("random_state", self.random_state)):
            if not isinstance(value, Integral) or int(value) < 0:
                raise FieldError(name, f"{value!r} is not allowed. Give a whole number from 0.")
        classes, favoured, favourable = _outcomes(y, self.pos_label)
        data, seed = _dataset(X, favourable, sensitive_features), int(self.random_state)
        study = conduct(data, rule, self.model, self.rounds, seed, silent)
        doubts = [*data.warnings, *findings.warnings(study)]
        if not self.randomize and study.training.broken("best"):
            doubts.append(f"No single model met {rule}. Play more rounds, or set randomize=True.")
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=2)

        self._saved, self._favoured = SavedModel.of(study, data.schema, seed), favoured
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
        """Drawn from `predict_proba`. The same rows always get the same decisions."""
        decided = self._decide(X)[1]
        return self.classes_[np.where(decided, self._favoured, 1 - self._favoured)]

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of `predict`."""
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=float)
        return float(np.average(self.predict(X) == np.ravel(y), weights=weights))

    def _decide(self, X: Any) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        if not hasattr(self, "classes_"):
            raise PltoolError("This FairClassifier is not fitted yet. Call fit first.")
        chances, decided, notices = self._saved.decide(X, single=not self.randomize)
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

    # Only scikit-learn calls the next two, so it is there to import.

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

        request = utils.metadata_routing.MetadataRequest(owner=type(self).__name__)
        request.fit.add_request(param="sensitive_features", alias=True)
        request.score.add_request(param="sample_weight", alias=None)
        return request


def _outcomes(y: ArrayLike, pos_label: Any) -> tuple[NDArray[Any], int, NDArray[np.bool_]]:
    """The two classes, the favourable one's place among them, and which rows have it."""
    import pandas as pd

    codes, classes = pd.factorize(np.ravel(y), sort=True)
    if (codes < 0).any():
        raise FieldError("y", f"it is blank in {(codes < 0).sum():,} rows. Leave those rows out.")
    if len(classes) != 2:
        raise FieldError(
            "y", f"it needs two classes, and has {len(classes):,}. Give one such as y >= 10."
        )
    names = classes.tolist()
    if pos_label is not None and pos_label not in names:
        raise FieldError("pos_label", f"{pos_label!r} is not a class. Choose one of {names}.")
    favoured = 1 if pos_label is None else names.index(pos_label)
    return np.asarray(classes), favoured, codes == favoured


def _dataset(X: Any, favourable: NDArray[np.bool_], sensitive_features: Any) -> "Dataset":
    """The three arguments, lined up by position as one table."""
    import pandas as pd

    from pltool._data import Table, as_frame, prepare

    frame, groups = as_frame(X), as_frame(pd.DataFrame(sensitive_features))
    for name, rows in (("y", len(favourable)), ("sensitive_features", len(groups))):
        if rows != len(frame):
            raise FieldError(name, f"it has {rows:,} rows, and X {len(frame):,}. Give one a row.")
    added = {f"sensitive_features[{name}]": column.array for name, column in groups.items()}
    label, names = "y (favourable)", list(added)
    table = Table(frame.assign(**added, **{label: favourable.astype(np.int8)}))
    return prepare(table, label=label, groups=names, drop=names, holdout=0)
