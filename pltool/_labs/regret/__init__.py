"""The experts problem: external, internal and swap regret."""

from pltool._labs.regret.experiment import Regret

EXPERIMENT = Regret
