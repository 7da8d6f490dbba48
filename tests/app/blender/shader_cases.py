"""Cases for the shader nodes, and for bumps and displacement."""

from node_cases import GLOSSY, IS_4, case, node


def shader_cases():
    """With no light in the scene, these show only what is emitted, and how much of it is there."""

    def add(name, build, **options):
        case("Shaders", name, build, **{"is_signed": False} | options)

    red, lit, clear = node("Emission", [(1, 0.2, 0), 2]), node("Emission", ["unit", 1.5]), node("BsdfTransparent")
    add("Emission", node("Emission", ["unit", node("Math", ["x0"], operation="ABSOLUTE")]))
    add("Emission from behind", lit, mesh="backwards")
    add("a negative Emission", node("Emission", [1, -1]), warns=True)
    add("Principled emission", node("BsdfPrincipled", {"Emission|Emission Color": "unit", "Emission Strength": 3}))
    add("Add", node("AddShader", [red, lit]))
    add("Add to a BSDF", node("AddShader", [node("BsdfDiffuse"), lit]))
    add("Add to nothing", node("AddShader", {1: lit}))
    noisy = {"sheet": "smooth", "tolerance": 0.03}
    for amount in (-1, 0.3, 2, "x0"):
        add(f"Mix by {amount}", node("MixShader", [amount, red, lit]), **noisy)
    add("Mix with nothing", node("MixShader", {0: "x0", 2: lit}), **noisy)
    add("Add to a mix", node("AddShader", [node("MixShader", ["x0", red, lit]), red]), **noisy)
    add("Add to Transparent", node("AddShader", [clear, lit]), **noisy)
    faint = node("Emission", ["unit", 0.2])
    add("Mix with Transparent", node("MixShader", ["x0", clear, faint]), **noisy)
    add(
        "Mix with Transparent, twice",
        node("MixShader", ["x1", node("MixShader", ["x0", faint, clear]), faint]),
        **noisy,
    )
    add("Mix by Backfacing", node("MixShader", [node("NewGeometry", output="Backfacing"), red, lit]), mesh="backwards")

    left_out = [
        ("BsdfDiffuse", {"Roughness": 0.5}, {}),
        ("BsdfDiffuse", {"Normal": "v0"}, {}),
        ("BsdfDiffuse", {"Color": 1.5}, {}),
        ("BsdfPrincipled", {"Coat Weight|Clearcoat": 1, "Coat Normal|Clearcoat Normal": "v0"}, {}),
        ("BsdfPrincipled", {"Anisotropic": 0.5, "Tangent": "v0"}, {}),
        ("BsdfPrincipled", {"Subsurface Weight|Subsurface": 1, "Subsurface Anisotropy": 0.5}, {}),
        (GLOSSY, {}, {"distribution": "ASHIKHMIN_SHIRLEY"}),
        ("BsdfToon", {}, {}),
        ("BsdfHair", {}, {}),
    ]
    if IS_4:
        left_out += [
            ("BsdfPrincipled", {"Diffuse Roughness": 0.5}, {}),
            ("BsdfPrincipled", {"Coat Weight": 1, "Coat IOR": 2}, {}),
            ("BsdfMetallic", {"Edge Tint": (1, 0, 0)}, {}),
            ("BsdfHairPrincipled", {}, {"model": "HUANG"}),
        ]
    else:
        left_out += [("BsdfPrincipled", {"Transmission": 1, "Transmission Roughness": 0.5}, {"distribution": "GGX"})]
    left_out += [("BsdfHairPrincipled", {name: 0.5}, {}) for name in ("Coat", "Random Roughness")]
    for kind, inputs, properties in left_out:
        warns = "(Attribute)" if "Normal" in inputs else True
        add(f"{kind} {inputs | properties}", node(kind, inputs, **properties), warns=warns)


def relief_cases():
    """A diffuse surface under a sun shows its normal."""

    def add(name, build, **options):
        case(
            "Relief",
            name,
            build,
            **{"is_signed": False, "sheet": "lit", "mesh": "square", "tolerance": 0.01 if IS_4 else 0.025} | options,
        )

    def under(normal):
        return node("BsdfDiffuse", {"Normal": normal})

    def displaced(displacement, method="BUMP", surface=None):
        def build(nodes):
            result = displacement(nodes)
            nodes.output(Displacement=result)
            (nodes.owner if IS_4 else nodes.owner.cycles).displacement_method = method
            return (surface or node("BsdfDiffuse"))(nodes)

        return build

    def slope(*direction):
        return node("VectorMath", [node("TexCoord", output="Object"), direction], operation="DOT_PRODUCT")

    def bump(height, inputs=None, **properties):
        return node("Bump", {"Height": height, "Distance": 1} | (inputs or {}), **properties)

    hill = node("Math", [node("Math", [slope(3, 1, 0)], operation="SINE"), 0.1], operation="MULTIPLY")
    add("no relief", node("BsdfDiffuse"))
    add("the geometry's normal", under(node("NewGeometry", output="Normal")))
    add("Bump", under(bump(hill)))
    add("Bump, inverted", under(bump(hill, invert=True)))
    add("Bump, with a distance", under(bump(hill, {"Distance": 0.4})))
    add("Bump, with a strength", under(bump(hill, {"Strength": 0.3, "Distance": 5})))
    add("Bump, with a strength above 1", under(bump(hill, {"Strength": 2})), warns="(Bump)")
    add("Bump, with a varying distance", under(bump(hill, {"Distance": "x0"})), warns="(Bump)")
    add("Bump on a Bump", under(bump(hill, {"Normal": bump(slope(0.05, -0.2, 0))})))

    tilts = node("VectorMath", ["unit", (0.3, 0.3, 0), (0.35, 0.35, 0.95)], operation="MULTIPLY_ADD")
    for strength in (1, 0.5, 0):
        add(f"Normal Map, at a strength of {strength}", under(node("NormalMap", [strength, tilts])))
    add("Bump on a Normal Map", under(bump(hill, {"Normal": node("NormalMap", [1, tilts])})), tolerance=0.025)
    add("Normal Map, constant", under(node("NormalMap", [1, (0.7, 0.5, 0.9)])), warns="(Normal Map)")
    add("Normal Map, in object space", under(node("NormalMap", [1, tilts], space="OBJECT")), warns="(Normal Map)")
    add("Normal Map, of another UV map", under(node("NormalMap", [1, tilts], uv_map="first")))

    both = node("MixRGB", [0.001, tilts, node("UVMap")])
    add("Normal Map, of a second UV map", under(node("NormalMap", [1, both], uv_map="first")))

    for space in ("OBJECT", "WORLD"):
        add(f"Displacement as a bump, {space}", displaced(node("Displacement", [hill, 0.2, 0.7], space=space)))
    add("Displacement", displaced(node("Displacement", [slope(0.2, -0.1, 0), 0.1, 0.7]), "DISPLACEMENT"))
    tilt = node("Displacement", [slope(0.05, -0.2, 0), 0, 1])
    add("Bump beside a Displacement", displaced(tilt, surface=under(bump(hill))), warns="(Bump)")
    add("Displacement, constant", displaced(node("Displacement", [0.501]), "DISPLACEMENT"), warns="(Displacement)")
    add("Displacement and bump", displaced(node("Displacement", [hill, 0, 0.01]), "BOTH"), warns="(Displacement)")

    red, blue = node("BsdfDiffuse", [(1, 0.2, 0)]), node("BsdfDiffuse", ["unit"])
    add("a Mix Shader", node("MixShader", [0.3, red, blue]), tolerance=0.02)
    add("a Mix Shader by Backfacing", node("MixShader", [node("NewGeometry", output="Backfacing"), red, blue]))


def add_all():
    shader_cases()
    relief_cases()
