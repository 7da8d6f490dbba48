"""The settings outside node trees that the engine cannot follow. Each function yields a warning for each."""

import math
from collections.abc import Iterator
from typing import Any

from .passes import PASSES
from .settings import of_cycles

BOUNCED_RAYS = ("diffuse", "glossy", "transmission")


def of_object(owner: Any) -> Iterator[str]:
    lead = f'the object "{owner.name}"'
    if hidden := [kind for kind in BOUNCED_RAYS if not getattr(owner, f"visible_{kind}")]:
        yield f"{lead} is hidden from {' and '.join(hidden)} rays, but is visible to them"
    linking = getattr(owner, "light_linking", None)
    if linking and (linking.receiver_collection or linking.blocker_collection):
        yield f"{lead} has light linking, which is left out"
    if owner.type == "LIGHT" and owner.data.type == "SPOT":
        scale = owner.matrix_world.to_scale()
        if not math.isclose(min(map(abs, scale)), max(map(abs, scale)), rel_tol=0.01):
            yield f"{lead} is a stretched spot, but its cone is not stretched"


def of_scene(depsgraph: Any) -> Iterator[str]:
    scene = depsgraph.scene_eval
    visibility = getattr(scene.world, "cycles_visibility", None)
    if hidden := [kind for kind in BOUNCED_RAYS if not getattr(visibility, kind, True)]:
        yield f"the world is hidden from {' and '.join(hidden)} rays, but is visible to them"
    if not (of_cycles(scene, "caustics_reflective", True) and of_cycles(scene, "caustics_refractive", True)):
        yield "caustics are switched off in Cycles' settings, but are rendered"
    if of_cycles(scene, "transmission_bounces", 12) < min(of_cycles(scene, "max_bounces", 12), 12):
        yield "Cycles' limit on transmission bounces is left out"
    if depsgraph.mode == "RENDER":
        yield from (["motion blur is left out"] if scene.render.use_motion_blur else [])
        yield from (f'the pass "{label}" is left out' for label in _missing_passes(depsgraph.view_layer))


def _missing_passes(view_layer: Any) -> Iterator[str]:
    known = {each.switch for each in PASSES} | {"use_pass_combined", "use_pass_cryptomatte_accurate"}
    for owner in filter(None, (view_layer, getattr(view_layer, "cycles", None))):
        for each in owner.bl_rna.properties:
            is_switch = each.identifier.startswith("use_pass_") or each.identifier == "denoising_store_passes"
            if is_switch and each.identifier not in known and getattr(owner, each.identifier):
                yield each.name
    yield from (each.name for each in (*view_layer.aovs, *view_layer.lightgroups))
