"""Blender's shader nodes, as materials of scene.json. The parts of a mix are materials in place of their names."""

import functools
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from .input_nodes import uv_set_of
from .tree import Output
from .values import (
    Value,
    add,
    as_color,
    as_number,
    as_texture,
    compute,
    constant,
    divide,
    equals,
    is_constant,
    is_never_negative,
    mix,
    multiply,
    subtract,
)

Material = dict[str, Any]

BLACK: Material = {"color": 0}
CLEAR: Material = {"color": 0, "opacity": 0}
# It too lets all light pass, but can be tinted or emit.
PANE: Material = {"type": "dielectric", "ior": 1, "thin": True}

# The absorption of hair's pigments in Cycles, which is not that of Twinray's own keys for them.
EUMELANIN = np.array([0.506, 0.841, 1.653])
PHEOMELANIN = np.array([0.343, 0.733, 1.924])


def is_glass(material: Material) -> bool:
    """Whether light refracts into it."""
    is_solid = material.get("type") == "dielectric" and not material.get("thin")
    return bool(is_solid or material.get("transmission", 0) != 0)


def _ior(output: Output, least: float = 0.125) -> float:
    return output.number_within("IOR", least, 8)


def _color(output: Output, *names: str) -> Any:
    color = output.value(*names or ["Color"], fallback=1)
    if is_constant(color) and color.max() > 1.001:
        output.warn("has a colour above 1, which is clamped")
    return as_color(color)


def _as_value(described: Any) -> Value:
    """Turns the value of a material's key back into one to compute with."""
    if isinstance(described, dict) and "factor" in described:
        return described | {"factor": constant(described["factor"]).tolist()}
    return described if isinstance(described, dict) else constant(described)


def _emitting(radiance: Value) -> Material:
    return {} if equals(radiance, 0) else {"emission": as_color(radiance, most=1e18), "emits_both_sides": True}


def _radiance(output: Output, color: Value, strength: Value) -> Value:
    radiance = multiply(color, strength)
    if any(is_constant(each) and each.min() < 0 for each in (radiance, strength)):
        output.warn("is negative, which is taken as 0")
    return radiance


def _lift_for(height: Value) -> float:
    """A graph's result is clamped at 0, so a height that may be negative is raised. More would cost precision."""
    return 0 if is_never_negative(height) else 64


def _bump_of(heights: list[tuple[Value, float]], is_in_object_units: bool = False, strength: float = 1) -> Material:
    """Sums heights, each of which has a size."""
    parts = [(height, size) for height, size in heights if size != 0 and not is_constant(height)]
    if not parts:
        return {}
    first, unit = parts[0]
    total = functools.reduce(add, (multiply(height, size / unit) for height, size in parts[1:]), first)
    lift = _lift_for(total) * sum(abs(size / unit) for _, size in parts)
    height = as_number(multiply(add(total, lift), unit), -1e9, 1e9)
    return {"bump": height, "bump_scales": is_in_object_units, "bump_strength": strength}


def _normal_map(source: Output) -> Material:
    normals, strength = source.value("Color"), float(np.clip(source.number("Strength"), 0, 1000))
    if is_constant(normals):
        if strength > 0 and not np.allclose(normals[:2], 0.5, atol=0.005):
            source.warn("has a constant tilt, which is left out")
        return {}
    texture, uv_set = as_texture(normals), uv_set_of(source, source.node.uv_map)
    if texture.get("uv_set", 0) != uv_set:  # The outermost texture chooses the tangents.
        texture = {"math": {"operation": "multiply", "a": texture, "b": 1}, "uv_set": uv_set}
    return {"normal_map": texture, "normal_strength": strength}


def _relief(output: Output) -> Material:
    source, bumps = output.source("Normal"), []
    while source and source.node.type == "BUMP":
        if not is_constant(height := source.value("Height")) and (strength := source.number("Strength")) > 0:
            bumps.append((source, height, strength))
        source = source.source("Normal")
    # A material has one strength, of 1 at most. What a node has beyond that, or less, scales its height.
    shared = min(max((strength for _, _, strength in bumps), default=1), 1)
    heights = []
    for node, height, strength in bumps:
        if strength != shared:
            node.warn("scales its height by its Strength, so steep slopes tilt otherwise than in Cycles")
        heights.append((height, node.number("Distance") * strength / shared * (-1 if node.node.invert else 1)))
    if heights and output.tree.displacement_bump:
        bumps[0][0].warn("is summed with the Displacement, which then ignores the object's scale")
        heights += [(height, size / shared) for height, size in output.tree.displacement_bump]
    bump = _bump_of(heights, strength=shared)
    if source and source.node.type == "NORMAL_MAP" and source.node.space == "TANGENT":
        return _normal_map(source) | bump
    if source and (source.node.type, source.socket.name) != ("NEW_GEOMETRY", "Normal"):
        source.warn("cannot be followed as a normal, and is left out")
    return bump


def _microfacets(output: Output) -> Material:
    material = {"roughness": as_number(output.value("Roughness"))}
    if not equals(anisotropy := output.value("Anisotropic", "Anisotropy"), 0):
        output.leave_out({"Tangent": None})
        # Cycles stretches the lobe both ways, whereas ours only widens it from its narrow side.
        aspect = compute("power", subtract(1, multiply(compute("absolute", anisotropy), 0.9)), 0.5)
        alpha = compute("power", output.value("Roughness"), 2)
        narrow, wide = multiply(alpha, aspect), compute("saturate", compute("divide", alpha, aspect))
        material["roughness"] = as_number(compute("power", narrow, 0.5))
        ratio = compute("divide", subtract(wide, narrow), subtract(1, narrow))
        material["anisotropy"] = as_number(compute("power", ratio, 0.5))
        turns = output.value("Anisotropic Rotation", "Rotation")
        material["anisotropy_rotation"] = as_number(multiply(turns, 360), -360, 360)
    return material


def _subsurface(output: Output, weight: Value, scale: float) -> Material:
    if equals(weight, 0):
        return {}
    output.leave_out({"Subsurface Anisotropy" if output.node.type == "BSDF_PRINCIPLED" else "Anisotropy": 0})
    radius = output.fixed("Subsurface Radius", "Radius") * scale
    return {"subsurface": as_number(weight), "subsurface_radius": np.clip(radius, 1e-6, 1e6).tolist()}


def _microfibres(color: Value, roughness: Value) -> Material:
    """Blender 4 has another model of sheen. The factor is fitted so that a ball reflects as much in both."""
    factor = compute("minimum", multiply(compute("power", roughness, 1.6), 2.07), multiply(roughness, 1.85))
    return {"sheen": as_color(multiply(color, factor)), "sheen_roughness": as_number(roughness)}


def _principled_since_4(output: Output) -> Material:
    output.leave_out({"Diffuse Roughness": 0})
    level = output.value("Specular IOR Level")
    material = {
        "type": "principled",
        "color": _color(output, "Base Color"),
        "ior": _ior(output, 1),
        "specular": 0 if equals(level, 0) else 1,
        "specular_color": as_color(multiply(multiply(level, 2), output.value("Specular Tint")), most=1000),
        "transmission": as_number(output.value("Transmission Weight")),
    }
    if not equals(coat := output.value("Coat Weight"), 0):
        material |= {"clearcoat": as_number(coat), "clearcoat_roughness": as_number(output.value("Coat Roughness"))}
        output.leave_out({"Coat Tint": 1, "Coat IOR": 1.5, "Coat Normal": None})
    if not equals(sheen := output.value("Sheen Weight"), 0):
        material |= _microfibres(multiply(output.value("Sheen Tint"), sheen), output.value("Sheen Roughness"))
    if (film := output.number("Thin Film Thickness")) > 0:
        film_ior = float(np.clip(output.number("Thin Film IOR"), 1, 8))
        material |= {"iridescence": 1, "film_thickness": min(film, 10000), "film_ior": film_ior}
    weight = output.value("Subsurface Weight")
    return material | _microfacets(output) | _subsurface(output, weight, output.number("Subsurface Scale"))


def _principled_of_3(output: Output) -> Material:
    """Blender 3 has Disney's BSDF. Only `principled` can texture the specular level, or scatter under the surface."""
    specular, subsurface = output.value("Specular"), output.value("Subsurface")
    material = {"color": as_color(mix(output.value("Base Color"), output.value("Subsurface Color"), subsurface))}
    if not equals(coat := output.value("Clearcoat"), 0):
        output.leave_out({"Clearcoat Normal": None})
    if not equals(output.value("Anisotropic"), 0):
        output.leave_out({"Tangent": None, "Anisotropic Rotation": 0})
    if is_constant(specular) and specular[0] > 0 and equals(subsurface, 0):
        root = min(0.08 * specular[0], 0.6) ** 0.5
        names = {"roughness": "Roughness", "anisotropy": "Anisotropic", "specular_tint": "Specular Tint"}
        names |= {"sheen": "Sheen", "sheen_tint": "Sheen Tint"}
        material |= {key: as_number(output.value(name)) for key, name in names.items()}
        gloss = as_number(subtract(1, output.value("Clearcoat Roughness")))
        return material | {
            "type": "disney",
            "ior": (1 + root) / (1 - root),
            "clearcoat": as_number(coat),
            "clearcoat_gloss": gloss,
        }

    material |= {"type": "principled", "clearcoat": as_number(multiply(coat, 0.25))}
    material["clearcoat_roughness"] = as_number(output.value("Clearcoat Roughness"))
    material["specular_color"] = as_color(multiply(specular, 2), most=1000)
    material["specular"] = 0 if equals(specular, 0) else 1
    weight = compute("greater_than", subsurface, 0)
    return (
        material | _microfacets(output) | _subsurface(output, weight, subsurface[0] if is_constant(subsurface) else 1)
    )


def _with_glass_of_3(output: Output, metallic: Value) -> Material:
    """Blender 3 mixes in glass that is tinted at each crossing."""
    share = multiply(output.value("Transmission"), subtract(1, metallic))
    opaque = _principled_of_3(output) | {"metallic": as_number(compute("divide", metallic, subtract(1, share)))}
    if equals(share, 0):
        return opaque
    output.leave_out({"Transmission Roughness": 0})
    clear = {"type": "dielectric", "ior": _ior(output), "color": _color(output, "Base Color")}
    clear |= {"roughness": as_number(output.value("Roughness"))} | _distribution(output)
    if equals(share, 1):
        return clear
    return {"type": "mix", "first": opaque, "second": clear, "amount": as_number(share)}


def principled(output: Output) -> Material:
    metallic = output.value("Metallic")
    if bpy.app.version >= (4, 0):
        material = _principled_since_4(output) | {"metallic": as_number(metallic)}
    else:
        material = _with_glass_of_3(output, metallic)
    material["opacity"] = as_number(output.value("Alpha"))
    return material | _emitting(
        _radiance(output, output.value("Emission Color", "Emission"), output.value("Emission Strength"))
    )


def glossy(output: Output) -> Material:
    material = {"type": "conductor", "color": _color(output, "Color", "Base Color")}
    if output.node.type != "BSDF_METALLIC":
        material |= {"eta": [0] * 3, "k": [1] * 3}  # It reflects all light, at every angle.
    elif output.node.fresnel_type == "PHYSICAL_CONDUCTOR":
        material |= {"eta": output.fixed("IOR").tolist(), "k": output.fixed("Extinction").tolist()}
    elif not is_constant(tint := output.value("Edge Tint")) or tint.min() < 0.65:  # The default is a light grey.
        output.warn('has a value for "Edge Tint", which is left out')
    return material | _microfacets(output) | _distribution(output)


def _distribution(output: Output) -> Material:
    kind = output.node.distribution
    if kind == "ASHIKHMIN_SHIRLEY":
        output.warn("has the distribution Ashikhmin-Shirley, but is drawn with GGX")
    material = {"multiple_scattering": kind == "MULTI_GGX", "distribution": "beckmann" if kind == "BECKMANN" else "ggx"}
    return material | ({"roughness": 0} if kind == "SHARP" else {})


def glass(output: Output) -> Material:
    color = _color(output)
    reflected = color if output.node.type == "BSDF_GLASS" else 0
    material = {"type": "dielectric", "ior": _ior(output), "color": color, "specular_color": reflected}
    return material | _microfacets(output) | _distribution(output)


def transparent(output: Output) -> Material:
    color = output.value("Color")
    return CLEAR if equals(color, 1) else PANE | {"color": _color(output)}


def _matte(**keys: Any) -> Material:
    return {"type": "principled", "specular": 0, **keys}


def diffuse(output: Output) -> Material:
    output.leave_out({"Roughness": 0})
    return {"color": _color(output)}


def translucent(output: Output) -> Material:
    return _matte(diffuse_transmission=1, diffuse_transmission_color=_color(output))


def sheen(output: Output) -> Material:
    if getattr(output.node, "distribution", "") == "MICROFIBER":
        return _matte(color=0) | _microfibres(output.value("Color"), output.value("Roughness"))
    roughness = as_number(output.value("Roughness", "Sigma"))
    return _matte(color=0, sheen=_color(output), sheen_roughness=roughness)


def subsurface(output: Output) -> Material:
    return _matte(color=_color(output)) | _subsurface(output, constant(1), output.number("Scale"))


def hair(output: Output) -> Material:
    if getattr(output.node, "model", "CHIANG") != "CHIANG":
        output.warn("is drawn with Chiang's model")
    output.leave_out({"Coat": 0, "Random Color": 0, "Random Roughness": 0})
    material: Material = {"type": "hair", "ior": _ior(output, 1.01), "tilt": float(np.degrees(output.number("Offset")))}
    for key, name in (("roughness", "Roughness"), ("radial_roughness", "Radial Roughness")):
        material[key] = float(np.clip(output.number(name, fallback=0.3), 0.02, 1))
    if output.node.parametrization == "MELANIN":
        amount, redness = (
            -np.log(np.clip(1 - output.number("Melanin"), 1e-4, 1)),
            output.number_within("Melanin Redness", 0, 1),
        )
        pigments = amount * ((1 - redness) * EUMELANIN + redness * PHEOMELANIN)
        # Chiang et al. (2016) fitted the absorption that gives a mass of hair a colour.
        divisor = np.polyval([0.245, 5.574, -10.73, 2.532, -0.215, 5.969], material["radial_roughness"])
        dye = (np.log(np.maximum(output.fixed("Tint"), 1e-9)) / divisor) ** 2
        return material | {"absorption": (pigments + dye).tolist()}
    if output.node.parametrization == "ABSORPTION":
        return material | {"absorption": output.fixed("Absorption Coefficient").tolist()}
    return material | {"color": _color(output)}


def emission(output: Output) -> Material:
    return BLACK | _emitting(_radiance(output, output.value("Color"), output.value("Strength")))


def _key(material: Material, name: str, fallback: float) -> Value:
    return _as_value(material.get(name, fallback))


def mix_shader(output: Output) -> Material:
    amount = output.value(0)
    if is_constant(amount) and not 0 < amount[0] < 1:
        return surface_of(output, 1 if amount[0] <= 0 else 2)
    first, second = surface_of(output, 1), surface_of(output, 2)
    opacities = _key(first, "opacity", 1), _key(second, "opacity", 1)
    opacity = mix(*opacities, amount) if first != CLEAR or not equals(opacities[1], 1) else amount
    if CLEAR in (first, second):
        return (second if first == CLEAR else first) | {"opacity": as_number(opacity)}

    # Where the parts are partly transparent, each weighs by how much of it is there.
    if not all(equals(each, 1) for each in opacities):
        amount = compute("divide", multiply(amount, opacities[1]), opacity)
    else:
        opacity = constant(1)
    material = {"type": "mix", "first": first, "second": second, "amount": as_number(amount)}
    return material | {"opacity": as_number(opacity), "emits_both_sides": True}


def add_shader(output: Output) -> Material:
    first, second = surface_of(output, 0), surface_of(output, 1)
    for base, other in ((first, second), (second, first)):
        if other.keys() <= {"color", "emission", "emits_both_sides"} and other["color"] == 0:
            base = PANE if base == CLEAR and "emission" in other else base
            opacity = _key(base, "opacity", 1)
            if "emission" in other and not is_constant(opacity):
                output.warn("adds no emission where its other shader is wholly transparent")
            return base | _emitting(add(_key(base, "emission", 0), divide(_key(other, "emission", 0), opacity)))

    def doubled(part: Material) -> Material:
        key = "diffuse_transmission_color" if "diffuse_transmission" in part else "color"
        return part | ({key: as_color(multiply(_key(part, key, 0.8), 2))} if part.get("type") != "mix" else {})

    output.warn("is drawn as an even mix of twice its parts' colours")
    return {"type": "mix", "first": doubled(first), "second": doubled(second), "emits_both_sides": True}


SHADERS: dict[str, Callable[[Output], Material]] = {
    "BSDF_PRINCIPLED": principled,
    "BSDF_DIFFUSE": diffuse,
    "BSDF_GLOSSY": glossy,
    "BSDF_ANISOTROPIC": glossy,
    "BSDF_METALLIC": glossy,
    "BSDF_GLASS": glass,
    "BSDF_REFRACTION": glass,
    "BSDF_TRANSPARENT": transparent,
    "BSDF_TRANSLUCENT": translucent,
    "BSDF_VELVET": sheen,
    "BSDF_SHEEN": sheen,
    "BSDF_HAIR_PRINCIPLED": hair,
    "SUBSURFACE_SCATTERING": subsurface,
    "EMISSION": emission,
    "BACKGROUND": emission,
    "MIX_SHADER": mix_shader,
    "ADD_SHADER": add_shader,
}


def surface_of(output: Output, name: str | int) -> Material:
    """Returns the shader that is linked to an input."""
    source = output.source(name)
    if source is None:
        return BLACK
    if source.socket.type != "SHADER":  # A colour stands for its emission.
        return BLACK | _emitting(source.tree.evaluate(source))
    if source.node.type not in SHADERS:
        source.warn("cannot be followed, and is drawn as diffuse")
        return {"color": as_color(source.value("Color", fallback=0.8))}
    material = SHADERS[source.node.type](source)
    if source.tree.is_on_strands and (is_glass(material) or "subsurface" in material):
        source.warn("lets light into curves or points, which have no inside")
    relief = _relief(source) if source.find_input("Normal") else {}
    # Under a tilted normal, Cycles loses some of the diffuse light, but bends reflections back above the surface.
    is_matte = material.get("type", "principled") in ("principled", "disney")
    is_matte = is_matte and material.get("metallic", 0) == 0 and material.get("transmission", 0) == 0
    return material | relief | ({"relief_model": "shadowed"} if relief and is_matte else {})


def both_sides_of(output: Output) -> Material:
    """Returns the surface of a material's output. If a node depends on the side, each side gets its own material."""
    tree = output.tree
    front = surface_of(output, "Surface")
    if tree.sided_node is None:
        return front
    tree.is_back = True
    back = surface_of(output, "Surface")
    tree.is_back = False
    if back == front:
        return front
    if front.get("opacity", 1) != back.get("opacity", 1):
        tree.sided_node.warn("gives the back another opacity, which is left out")
    sides = {"type": "mix", "by_side": True, "first": front, "second": back, "emits_both_sides": True}
    return sides | {"opacity": front.get("opacity", 1)}


def displacement_of(output: Output, method: str) -> Material:
    source = output.source("Displacement")
    if source is None:
        return {}
    if source.node.type != "DISPLACEMENT":
        source.warn("cannot be followed as a displacement, and is left out")
        return {}
    source.leave_out({"Normal": None})
    moves_vertices = method != "BUMP"
    if method == "BOTH":
        source.warn("moves the vertices, but adds no bump between them")
    height, scale = source.value("Height"), source.number("Scale")
    if moves_vertices and is_constant(height) and not np.isclose((height[0] - source.number("Midlevel")) * scale, 0):
        source.warn("moves the whole surface by a constant, which is left out")
    elif moves_vertices and source.node.space != "OBJECT":
        source.warn("measures its height in the object's space, not in the world's")
    if not moves_vertices or is_constant(height):
        output.tree.displacement_bump = [] if is_constant(height) else [(height, scale)]
        return _bump_of(output.tree.displacement_bump, source.node.space == "OBJECT")
    lift = _lift_for(height)
    displacement = as_number(multiply(as_texture(add(height, lift)), scale), -1e9, 1e9)
    return {"displacement": displacement, "displacement_midlevel": source.number("Midlevel") + lift}
