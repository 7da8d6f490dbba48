"""Listing a stage's variants, and choosing among them."""

from collections import defaultdict
from typing import Any

from glb import RefusalError
from pxr import Usd


class Variants:
    """A variant is named by itself or, if several sets have that name, as SET=NAME."""

    def __init__(self, stage: Any) -> None:
        self._stage = stage
        self._prims: dict[tuple[str, str], list[Any]] = defaultdict(list)
        for prim in stage.Traverse():
            for variant_set in prim.GetVariantSets().GetNames() if prim.HasVariantSets() else []:
                for name in prim.GetVariantSet(variant_set).GetVariantNames():
                    self._prims[variant_set, name].append(prim.GetPath())

    def labels(self) -> list[str]:
        names = [name for _, name in self._prims]
        return [name if names.count(name) == 1 else f"{variant_set}={name}" for variant_set, name in self._prims]

    def find(self, label: str) -> list[tuple[str, str]]:
        found = [key for key in self._prims if label in (key[1], "=".join(key))]
        if not found and label.isdecimal():
            return list(self._prims)[int(label) : int(label) + 1]
        return found

    def choose(self, label: str) -> None:
        if not self.find(label):
            raise RefusalError(f'there is no variant "{label}"; the stage has {", ".join(self.labels()) or "none"}')
        with Usd.EditContext(self._stage, self._stage.GetSessionLayer()):
            for variant_set, name in self.find(label):
                for path in self._prims[variant_set, name]:
                    if prim := self._stage.GetPrimAtPath(path):
                        prim.GetVariantSet(variant_set).SetVariantSelection(name)


def choose_variants(stage: Any, inherited: str, wanted: str, report: dict[str, Any]) -> None:
    """Several may be given, with commas between them. The inherited ones take precedence if the stage offers them."""
    variants = Variants(stage)
    report["variants"] = variants.labels()
    if inherited and variants.find(inherited.split(",")[0]):
        wanted = inherited
    if wanted:
        for label in wanted.split(","):
            Variants(stage).choose(label)  # One choice can bring in further sets.
        report["variant"] = wanted
