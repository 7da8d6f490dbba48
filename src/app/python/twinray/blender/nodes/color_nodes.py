"""The nodes that mix, adjust, separate and combine colours."""

from collections.abc import Callable

import bpy

from .color_models import chroma_of, from_hsl, from_hsv, hue_of, lightness_of, pure_color, saturation_of, value_of
from .tree import Output
from .values import (
    Value,
    absolute,
    add,
    channel_of,
    combined,
    compute,
    constant,
    divide,
    equals,
    greater,
    is_constant,
    is_never_negative,
    lerp,
    less,
    luminance_of,
    maximum,
    minimum,
    mix,
    multiply,
    not_below_zero,
    saturate,
    subtract,
    where_nonzero,
    where_zero,
)


def _pure_color_of(color: Value) -> Value:
    return subtract(1, divide(subtract(value_of(color), color), chroma_of(color)))


def _with_saturation_of(a: Value, b: Value) -> Value:
    change = divide(subtract(saturation_of(b), saturation_of(a)), saturation_of(a))
    return add(a, multiply(subtract(a, value_of(a)), change))


# What a blend mode gives at a factor of 1, for the modes that are linear in their factor.
FULL_BLENDS: dict[str, Callable[[Value, Value], Value]] = {
    "MIX": lambda a, b: b,
    "DIVIDE": lambda a, b: divide(a, add(b, where_zero(b))),
    "DARKEN": minimum,
    "LIGHTEN": maximum,
    "OVERLAY": lambda a, b: compute("overlay", a, b),
    "DIFFERENCE": lambda a, b: absolute(subtract(a, b)),
    "EXCLUSION": lambda a, b: add(multiply(a, subtract(1, multiply(b, 2))), b),
    "SOFT_LIGHT": lambda a, b: multiply(a, add(multiply(subtract(1, a), multiply(b, 2)), a)),
    "HUE": lambda a, b: from_hsv(_pure_color_of(b), saturation_of(a), value_of(a)),
    "SATURATION": _with_saturation_of,
    "COLOR": lambda a, b: multiply(divide(b, value_of(b)), value_of(a)),
}


def _dodged(a: Value, divisor: Value) -> Value:
    is_white = multiply(subtract(1, greater(divisor, 0)), where_nonzero(a))
    return add(minimum(divide(a, maximum(divisor, 0)), 1), is_white)


def _burnt(a: Value, divisor: Value) -> Value:
    return multiply(saturate(subtract(1, divide(subtract(1, a), divisor))), greater(divisor, 0))


# The modes in which the second colour is first blended with one that has no effect, and that colour.
SCALED_BLENDS: dict[str, tuple[Callable[[Value, Value], Value], float]] = {
    "ADD": (add, 0),
    "SUBTRACT": (subtract, 0),
    "MULTIPLY": (multiply, 1),
    "SCREEN": (lambda a, b: compute("screen", a, b), 0),
    "LINEAR_LIGHT": (lambda a, b: add(a, subtract(multiply(b, 2), 1)), 0.5),
    "DODGE": (lambda a, b: _dodged(a, subtract(1, b)), 0),
    "BURN": (_burnt, 1),
}


def _blended(mode: str, a: Value, b: Value, amount: Value, interpolate: Callable[..., Value]) -> Value:
    if mode in SCALED_BLENDS:
        operation, neutral = SCALED_BLENDS[mode]
        return operation(a, interpolate(constant(neutral), b, amount))
    if mode == "VALUE":  # Black turns grey.
        at_full_value = add(divide(a, value_of(a)), where_zero(value_of(a)))
        return multiply(at_full_value, interpolate(value_of(a), value_of(b), amount))
    if mode in ("HUE", "COLOR"):  # A grey has no hue to give.
        amount = multiply(amount, where_nonzero(saturation_of(b)))
    result = interpolate(a, FULL_BLENDS[mode](a, b), amount)
    return not_below_zero(result) if mode == "EXCLUSION" else result


def mix_node(output: Output) -> Value:
    node = output.node
    amount, a, b = (output.value(index) for index in range(3))
    is_clamped = getattr(node, "clamp_factor", True)
    if output.find_input(0).type == "VECTOR":
        return lerp(a, b, saturate(amount) if is_clamped else amount)
    is_color = getattr(node, "data_type", "RGBA") == "RGBA"
    result = _blended(node.blend_type if is_color else "MIX", a, b, amount, mix if is_clamped else lerp)
    clamps = getattr(node, "use_clamp", False) or (is_color and getattr(node, "clamp_result", False))
    return saturate(result) if clamps else result


def _in_last_sixth(hue: Value) -> Value:
    """Cycles takes a hue outside 0 to 1 to lie between magenta and red."""
    return divide(add(compute("fraction", multiply(hue, 6)), 5), 6)


def _turned(color: Value, turns: Value) -> Value:
    """Returns the pure colour of a hue that is turned. Before 4.0, Cycles did not wrap one that fell below 0."""
    hue = add(hue_of(color), turns)
    if bpy.app.version >= (4, 0) or is_never_negative(turns):
        return pure_color(compute("fraction", hue))
    return pure_color(mix(compute("fraction", hue), _in_last_sixth(hue), less(hue, 0)))


def hue_saturation_node(output: Output) -> Value:
    color, hue, saturation = map(output.value, ("Color", "Hue", "Saturation"))
    keeps_hue = equals(hue, 0.5)
    if keeps_hue and is_never_negative(color) and is_constant(saturation) and saturation[0] <= 1:
        result = mix(value_of(color), color, saturation)
    else:
        pure = _pure_color_of(color) if keeps_hue else _turned(color, add(hue, 0.5))
        result = from_hsv(pure, saturate(multiply(saturation_of(color), saturation)), value_of(color))
    return not_below_zero(lerp(color, multiply(result, output.value("Value")), output.value("Fac")))


def gamma_node(output: Output) -> Value:
    color, gamma = output.value("Color"), output.value("Gamma")
    result = compute("power", not_below_zero(color), gamma)
    return result if is_never_negative(color) else add(result, multiply(minimum(color, 0), where_nonzero(gamma)))


def contrast_node(output: Output) -> Value:
    contrast = output.value("Contrast")
    offset = subtract(output.value("Bright"), multiply(contrast, 0.5))
    return not_below_zero(add(multiply(output.value("Color"), add(contrast, 1)), offset))


def _mode_of(output: Output) -> str:
    return getattr(output.node, "mode", "HSV" if output.node.type.endswith("HSV") else "RGB")


def separate_node(output: Output) -> Value:
    color, mode = output.value(0), _mode_of(output)
    if mode == "RGB":
        return channel_of(color, output.index)
    if mode == "HSV":
        hue = hue_of(color) if is_never_negative(color) else multiply(hue_of(color), where_nonzero(value_of(color)))
        return (hue, saturation_of(color), value_of(color))[output.index]
    most_chroma = subtract(1, absolute(subtract(multiply(lightness_of(color), 2), 1)))
    return (hue_of(color), divide(chroma_of(color), most_chroma), minimum(lightness_of(color), 1))[output.index]


def combine_node(output: Output) -> Value:
    mode, (first, second, third) = _mode_of(output), map(output.value, range(3))
    if mode == "RGB":
        return combined(first, second, third)
    if mode == "HSL":
        return from_hsl(pure_color(first), second, third)
    is_inside = less(absolute(subtract(first, 0.5)), 0.5 + 2**-24)
    return from_hsv(pure_color(mix(_in_last_sixth(first), first, is_inside)), second, third)


COLOR_NODES: dict[str, Callable[[Output], Value]] = {
    "RGB": lambda output: constant(output.socket.default_value),
    "MIX": mix_node,
    "MIX_RGB": mix_node,
    "INVERT": lambda output: lerp(color := output.value("Color"), subtract(1, color), output.value("Fac")),
    "GAMMA": gamma_node,
    "BRIGHTCONTRAST": contrast_node,
    "HUE_SAT": hue_saturation_node,
    "RGBTOBW": lambda output: luminance_of(output.value(0)),
    "SEPRGB": separate_node,
    "SEPHSV": separate_node,
    "SEPARATE_COLOR": separate_node,
    "COMBRGB": combine_node,
    "COMBHSV": combine_node,
    "COMBINE_COLOR": combine_node,
}
