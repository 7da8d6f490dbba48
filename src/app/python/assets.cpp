// Meshes, textures and grids.

#include <nanobind/stl/map.h>

#include "app/python/arrays.h"

namespace twinray::python {
namespace {

/// Colours from 0 to 255 would all be white. Floats may be above 1, since a texture graph can make emission of them.
void require_fractions(const std::optional<ArrayLike>& colors) {
  if (!colors) return;
  const nb::object array = call_numpy("asarray", *colors);
  const auto kind = nb::cast<std::string>(array.attr("dtype").attr("kind"));
  if ((kind == "u" || kind == "i") && nb::cast<int>(call_numpy("count_nonzero", call_numpy("greater", array, 1))) > 0)
    throw InputError("colors must be linear, from 0 to 1, but these are whole numbers above 1; convert them to floats");
}

Mesh mesh_from(const ArrayLike& positions, const ArrayLike& indices, const std::optional<ArrayLike>& normals,
               const std::optional<ArrayLike>& uvs, const std::optional<ArrayLike>& colors,
               const std::optional<ArrayLike>& second_uvs, const std::map<std::string, ArrayLike>& attributes) {
  require_fractions(colors);
  std::vector<Rows<float>> held;
  const auto floats = [&](const std::optional<ArrayLike>& values, const char* name, size_t columns) {
    if (!values) return std::span<const float>();
    const Rows<float>& rows = held.emplace_back(rows_from<float>(*values, name, columns));
    return std::span(rows.data(), rows.size());
  };
  const Rows<uint32_t> triangles = rows_from<uint32_t>(indices, "indices", 3);
  MeshArrays arrays{floats(positions, "positions", 3), {triangles.data(), triangles.size()},
                    floats(normals, "normals", 3),     floats(uvs, "uvs", 2),
                    floats(colors, "colors", 3),       floats(second_uvs, "second_uvs", 2)};
  for (const auto& [name, values] : attributes) {
    const bool is_flat = nb::cast<int>(call_numpy("ndim", values)) == 1;
    const nb::object rows = is_flat ? call_numpy("expand_dims", values, 1) : nb::object(values);
    const Rows<float>& kept =
        held.emplace_back(rows_from<float>(rows, name.c_str(), is_flat ? 1 : 3, arrays.positions.size() / 3));
    arrays.attributes.push_back({name, {kept.data(), kept.size()}});
  }
  return without_gil([&] { return Mesh(arrays); });
}

nb::dict attributes_of(const Mesh& mesh) {
  const MeshArrays arrays = mesh.arrays();
  nb::dict copies;
  for (const auto& [name, values] : arrays.attributes) {
    const nb::object flat = call_numpy("frombuffer", nb::bytes(values.data(), values.size_bytes()), "float32");
    copies[name.c_str()] = values.size() == arrays.positions.size() ? flat.attr("reshape")(-1, 3) : flat;
  }
  return copies;
}

Mesh curves_from(const ArrayLike& points, const ArrayLike& radii, const std::optional<ArrayLike>& counts,
                 const std::string& basis, const std::optional<ArrayLike>& uvs,
                 const std::optional<ArrayLike>& colors) {
  require_fractions(colors);
  std::vector<Rows<float>> held;
  const auto floats = [&](const nb::handle& values, const char* name, size_t columns) {
    const Rows<float>& rows = held.emplace_back(rows_from<float>(values, name, columns));
    return std::span(rows.data(), rows.size());
  };
  CurveArrays arrays{.points = floats(points, "points", 3), .basis = basis};
  const size_t size = arrays.points.size() / 3;
  const bool is_one_radius = nb::cast<int>(call_numpy("ndim", radii)) == 0;
  arrays.radii = floats(as_column(is_one_radius ? call_numpy("full", size, radii) : nb::object(radii)), "radii", 1);
  const Rows<uint32_t> sizes =
      rows_from<uint32_t>(as_column(counts ? nb::object(*counts) : call_numpy("ones", size)), "counts", 1);
  arrays.counts = {sizes.data(), sizes.size()};
  if (uvs) arrays.uvs = floats(*uvs, "uvs", 2);
  if (colors) arrays.colors = floats(*colors, "colors", 3);
  return without_gil([&] { return Mesh::curves(arrays); });
}

/// Returns the radii or the counts of curves, and nothing for triangles.
template <typename Number>
auto strand_getter(std::span<const Number> CurveArrays::* member) {
  return [=](const Mesh& mesh) -> std::optional<nb::ndarray<nb::numpy, const Number, nb::ndim<1>>> {
    const std::span<const Number> numbers = mesh.curve_arrays().*member;
    if (numbers.empty()) return std::nullopt;
    return nb::ndarray<nb::numpy, const Number, nb::ndim<1>>(numbers.data(), {numbers.size()},
                                                             owner_of(std::make_shared<Mesh>(mesh)));
  };
}

/// Returns one of a mesh's arrays, which cannot be written to.
template <typename Number>
auto array_getter(std::span<const Number> MeshArrays::* member, size_t columns) {
  return [=](const Mesh& mesh) {
    static constexpr Number nothing{};
    const std::span<const Number> numbers = mesh.arrays().*member;
    return nb::ndarray<nb::numpy, const Number, nb::ndim<2>>(numbers.empty() ? &nothing : numbers.data(),
                                                             {numbers.size() / columns, columns},
                                                             owner_of(std::make_shared<Mesh>(mesh)));
  };
}

auto optional_array_getter(std::span<const float> MeshArrays::* member, size_t columns) {
  return [=](const Mesh& mesh) {
    return (mesh.arrays().*member).empty() ? std::nullopt : std::optional(array_getter(member, columns)(mesh));
  };
}

nb::tuple reduce_mesh(const nb::handle& mesh) {
  if (const CurveArrays curves = nb::cast<const Mesh&>(mesh).curve_arrays(); !curves.counts.empty()) {
    return nb::make_tuple(nb::module_::import_("twinray._description").attr("unpickle_curves"),
                          nb::make_tuple(mesh.attr("positions"), mesh.attr("radii"), mesh.attr("counts"), curves.basis,
                                         mesh.attr("uvs"), mesh.attr("colors")));
  }
  const nb::object make =
      nb::module_::import_("functools")
          .attr("partial")(mesh.type(), "normals"_a = mesh.attr("normals"), "uvs"_a = mesh.attr("uvs"),
                           "colors"_a = mesh.attr("colors"), "second_uvs"_a = mesh.attr("second_uvs"),
                           "attributes"_a = mesh.attr("attributes"));
  return nb::make_tuple(make, nb::make_tuple(mesh.attr("positions"), mesh.attr("indices")));
}

template <typename Sample>
Texture texture_of_type(const nb::object& array, const char* type, const TextureShape& shape) {
  const auto samples = nb::cast<Contiguous<Sample>>(call_numpy("require", array, type, "CA"));
  return without_gil([&] { return Texture(std::span(samples.data(), samples.size()), shape); });
}

Texture texture_from_array(const nb::handle& values) {
  const nb::object array = call_numpy("asarray", values);
  const auto sides = nb::cast<std::vector<uint32_t>>(array.attr("shape"));
  if (sides.size() < 2 || sides.size() > 3 || (sides.size() == 3 && sides[2] > 4)) {
    throw InputError(std::string("a texture must have the shape (height, width) or (height, width, 1 to 4), not ") +
                     nb::repr(array.attr("shape")).c_str());
  }
  const TextureShape shape{sides[1], sides[0], sides.size() == 3 ? sides[2] : 1};
  const auto type = nb::cast<std::string>(array.attr("dtype").attr("name"));
  if (type == "uint8") return texture_of_type<uint8_t>(array, "uint8", shape);
  if (type == "uint16") return texture_of_type<uint16_t>(array, "uint16", shape);
  if (type.starts_with("float") || type == "bool") return texture_of_type<float>(array, "float32", shape);
  throw InputError("a texture's samples must be uint8, uint16 or floats, not " + type);
}

Texture texture_from(const nb::handle& source) {
  const auto decode = [&] {
    if (nb::isinstance<nb::bytes>(source)) {
      std::string file(nb::borrow<nb::bytes>(source).c_str(), nb::len(source));
      return without_gil([&] { return Texture::from_bytes(std::move(file)); });
    }
    if (!nb::isinstance<nb::str>(source) && !nb::hasattr(source, "__fspath__")) return texture_from_array(source);
    return without_gil([path = nb::cast<Path>(source)] { return Texture(path); });
  };
  const Texture texture = decode();
  warn_of_each(texture.warnings());
  return texture;
}

Grid grid_from(const nb::handle& source, const std::optional<ArrayLike>& bounds) {
  if (nb::isinstance<nb::bytes>(source)) {
    const std::string file(nb::borrow<nb::bytes>(source).c_str(), nb::len(source));
    return without_gil([&] { return Grid::from_bytes(file); });
  }
  const nb::object array = call_numpy("require", source, "float32", "CA");
  const auto sides = nb::cast<std::vector<uint32_t>>(array.attr("shape"));
  if (sides.size() != 3 && sides.size() != 4)
    throw InputError(std::string("a grid must have the shape (z, y, x) or (z, y, x, 1 or 3), not ") +
                     nb::repr(array.attr("shape")).c_str());
  GridShape shape{{sides[2], sides[1], sides[0]}, sides.size() == 4 ? sides[3] : 1};
  if (bounds) {
    const Rows<float> corners = rows_from<float>(*bounds, "bounds", 3, 2);
    std::copy_n(corners.data(), 3, shape.lower.begin());
    std::copy_n(corners.data() + 3, 3, shape.upper.begin());
  }
  const auto values = nb::cast<Contiguous<float>>(array);
  return without_gil([&] { return Grid(std::span(values.data(), values.size()), shape); });
}

nb::tuple reduce_grid(const Grid& grid) {
  return nb::make_tuple(nb::type<Grid>(),
                        nb::make_tuple(to_python_bytes(without_gil([&] { return grid.to_bytes(); }))));
}

nb::tuple reduce_texture(const Texture& texture) {
  return nb::make_tuple(nb::type<Texture>(),
                        nb::make_tuple(to_python_bytes(without_gil([&] { return texture.to_bytes(); }))));
}

}  // namespace

void bind_assets(nb::module_& module) {
  nb::class_<Mesh>(module, "Mesh", "Triangles or curves that never change, to be the \"shape\" of any number of nodes.")
      .def(nb::new_(&mesh_from), "positions"_a, "indices"_a, nb::kw_only(), "normals"_a = nb::none(),
           "uvs"_a = nb::none(), "colors"_a = nb::none(), "second_uvs"_a = nb::none(), "attributes"_a = nb::dict(),
           "Copies arrays with a row for each vertex, or for each triangle. UVs have 2 columns and the rest 3. An "
           "attribute may also be one number for each vertex.")
      .def_static("curves", &curves_from, "points"_a, "radii"_a, "counts"_a = nb::none(), nb::kw_only(),
                  "basis"_a = "linear", "uvs"_a = nb::none(), "colors"_a = nb::none(),
                  "Makes round strands, with `counts` points in each and one radius for each point or for all. Without "
                  "counts, each point is a sphere.")
      .def_prop_ro("radii", strand_getter(&CurveArrays::radii), nb::rv_policy::automatic)
      .def_prop_ro("counts", strand_getter(&CurveArrays::counts), nb::rv_policy::automatic)
      .def_prop_ro("positions", array_getter(&MeshArrays::positions, 3), nb::rv_policy::automatic)
      .def_prop_ro("indices", array_getter(&MeshArrays::indices, 3), nb::rv_policy::automatic)
      .def_prop_ro("normals", optional_array_getter(&MeshArrays::normals, 3), nb::rv_policy::automatic)
      .def_prop_ro("uvs", optional_array_getter(&MeshArrays::uvs, 2), nb::rv_policy::automatic)
      .def_prop_ro("colors", optional_array_getter(&MeshArrays::colors, 3), nb::rv_policy::automatic)
      .def_prop_ro("second_uvs", optional_array_getter(&MeshArrays::second_uvs, 2), nb::rv_policy::automatic)
      .def_prop_ro("attributes", &attributes_of, nb::sig("def attributes(self) -> dict[str, NDArray[numpy.float32]]"))
      .def("__reduce__", &reduce_mesh)
      .def("__copy__", [](const Mesh& mesh) { return mesh; })
      .def("__deepcopy__", [](const Mesh& mesh, const nb::handle& /*memo*/) { return mesh; });

  nb::class_<Texture>(module, "Texture",
                      "An image that is decoded once and never changes. It can stand for any \"image\".")
      .def(nb::new_(&texture_from), "source"_a,
           "From a path, the bytes of an image file, or an array of (height, width) or (height, width, 1 to 4).\n\n"
           "As in files, uint8 and uint16 are sRGB where they give a colour, and floats are linear. Alpha is straight.")
      .def_prop_ro("width", &Texture::width)
      .def_prop_ro("height", &Texture::height)
      .def("__reduce__", &reduce_texture)
      .def("__copy__", [](const Texture& texture) { return texture; })
      .def("__deepcopy__", [](const Texture& texture, const nb::handle& /*memo*/) { return texture; })
      .def("__repr__", repr_with({"width", "height"}));

  nb::class_<Grid>(module, "Grid", "Voxels that never change. It can stand for any grid of a medium.")
      .def(nb::new_(&grid_from), "values"_a, "bounds"_a = nb::none(),
           "From an array of (z, y, x) or (z, y, x, 3), or the bytes of a .vol file.\n\n"
           "An array fills `bounds`, which are the least and the greatest X, Y and Z, and by default 0 and 1.")
      .def("__reduce__", &reduce_grid)
      .def("__copy__", [](const Grid& grid) { return grid; })
      .def("__deepcopy__", [](const Grid& grid, const nb::handle& /*memo*/) { return grid; });

  module.def("set_file_cache_size", &set_file_cache_size, "bytes"_a,
             "Sets how much of the models and images that no scene uses any more is kept. It is 512 MB to begin with.");
}

}  // namespace twinray::python
