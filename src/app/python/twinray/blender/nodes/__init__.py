"""Blender's node trees, as the materials and texture graphs of scene.json."""
