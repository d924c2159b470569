from pltool._experiment import load


def test_a_tiny_setting_is_a_power_of_ten_in_a_formula_and_in_a_sentence():
    settings = ["objective.mu=2.5e-7", "domain.kind=ball", "domain.center=[1e-9, -1]"]
    experiment = load("descent", settings)
    assert r"2.5 \times 10^{-7}\,x^2" in experiment.objective.latex
    assert experiment.statement()[-1].endswith("round (10⁻⁹, −1)")
