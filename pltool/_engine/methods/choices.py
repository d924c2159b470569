"""The methods that an experiment can name. To add one, write its file and name it here."""

from pltool._engine.methods.gradient_descent import GradientDescent
from pltool._engine.methods.nesterov import Nesterov

AnyMethod = GradientDescent | Nesterov
