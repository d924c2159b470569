"""The tables that a fairness experiment can name, and its choice of their columns."""

from typing import TYPE_CHECKING, ClassVar, Literal

from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter

if TYPE_CHECKING:
    from pltool._data.samples import Sample
    from pltool._data.table import Table


@component
class Synthetic:
    title: ClassVar[str] = "Simulated applicants"
    kind: Literal["synthetic"] = "synthetic"
    bias: float = parameter(
        0.6,
        "Bias",
        "How far group B's test scores lie below group A's: 1 is two standard deviations.",
        least=0,
        most=1,
        slider=(0, 1),
        linear=True,
        first=True,
    )

    def sample(self, seed: int) -> "Sample":
        from pltool._data.samples import synthetic

        return synthetic(self.bias, seed)


@component
class Chosen:
    """Columns as `pltool fair` takes them. The page offers them in menus made from the table."""

    label: str = ""
    positive: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    groups_as_features: bool = False

    def of(self, table: "Table", test: "Table | None" = None, credit: str = "") -> "Sample":
        from pltool._data.samples import Sample

        chosen = self.label, self.positive, self.groups
        return Sample(table, *chosen, credit, test, self.drop, self.groups_as_features)


@component
class Adult(Chosen):
    title: ClassVar[str] = "Adult census income"
    kind: Literal["adult"] = "adult"
    label: str = "income"
    positive: tuple[str, ...] = (">50K",)
    groups: tuple[str, ...] = ("sex",)

    def sample(self, seed: int) -> "Sample":
        from pltool._data.samples import shipped_table

        credit = "Adult, by Becker and Kohavi (1996), UCI Machine Learning Repository, CC BY 4.0."
        return self.of(shipped_table("adult-train"), shipped_table("adult-test"), credit)


@component
class German(Chosen):
    title: ClassVar[str] = "German credit"
    kind: Literal["german"] = "german"
    label: str = "credit"
    positive: tuple[str, ...] = ("good",)
    groups: tuple[str, ...] = ("sex",)

    def sample(self, seed: int) -> "Sample":
        from pltool._data.samples import shipped_table

        credit = (
            "German Credit Data, by Hofmann (1994), UCI Machine Learning Repository, CC BY 4.0."
        )
        return self.of(shipped_table("german"), credit=credit)


@component
class Upload(Chosen):
    """Names no file: a link must not be able to read from the server that opens it."""

    title: ClassVar[str] = "Your own table"
    kind: Literal["upload"] = "upload"
    sheet: str = ""
    """Of a workbook. Left empty, the fullest."""

    def sample(self, seed: int) -> "Sample":
        raise FieldError(
            "data",
            "this run used a table of your own, which no link or saved experiment carries. "
            "Upload it again on the fairness page, or give it to pltool fair.",
        )


AnySource = Synthetic | Adult | German | Upload
