"""What the tests of the `scene` fixture share."""

import numpy as np
import twinray

SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], [[0, 1, 2], [0, 2, 3]]


def on_cpu(scene):
    renderer = twinray.Renderer("cpu")
    renderer.render(scene)
    return renderer


def shifted(x=0, y=0, z=0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix
