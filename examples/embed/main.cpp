// Builds a scene around a mesh of its own, renders it, moves the mesh, and renders again.

#include <twinray/twinray.h>

#include <iostream>

int main() try {
  const std::vector<float> positions{0, 1.5, 0, -1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, -1};
  const std::vector<uint32_t> indices{0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1};

  twinray::Scene scene;
  scene.edit(R"({
    "camera": {"position": [2, 2, 5], "look_at": [0, 0.6, 0]},
    "render": {"width": 320, "height": 240, "spp": 16},
    "environment": {"color": 0.6},
    "materials": {"gold": {"type": "conductor", "color": [1, 0.78, 0.34], "roughness": 0.3}},
    "nodes": [
      {"shape": {"type": "quad", "size": 20}},
      {"name": "pyramid", "shape": "mine", "material": "gold"}
    ]
  })",
             {{"mine", twinray::Mesh({.positions = positions, .indices = indices})}});

  twinray::Renderer renderer;
  for (const double z : {0.0, 1.0}) {
    scene.set_transform("pyramid", {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, z}, {0, 0, 0, 1}}});
    renderer.update(scene);
    renderer.render();
    const twinray::Image depth = renderer.read(twinray::Pass::depth);
    std::cout << "The middle is " << depth.floats()[depth.height / 2 * depth.width + depth.width / 2] << " m away\n";
  }
  renderer.save("embedded.png", twinray::Pass::denoised);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
