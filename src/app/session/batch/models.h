#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace twinray {

struct BatchModel {
  std::filesystem::path path;
  std::string name;             ///< The value of {scene}. No two models have the same, and it leads out of no folder.
  std::filesystem::path root;   ///< The folder to which it is confined, unless --root names another.
  bool is_from_folder = false;  ///< It was found in a folder, and not named by the user.
};

/// What the name of a fitted model ends with. A batch does not take its own for models.
inline constexpr std::string_view fitted_mesh_name = "mesh.ply";

/// Lists the models in files, folders and .txt lists, sorted by name. Each file is listed once. Throws InputError.
std::vector<BatchModel> find_models(std::span<const std::filesystem::path> inputs, std::vector<std::string>& warnings);

/// Lists the files in and below a folder that have one of the extensions, sorted. Hidden files and folders are left
/// out.
std::vector<std::filesystem::path> find_files(const std::filesystem::path& folder,
                                              std::span<const std::string> extensions,
                                              std::vector<std::string>& warnings);

/// Returns the lines of a text file that are neither empty nor comments, without the white space around them.
std::vector<std::string> read_list(const std::filesystem::path& path);

}  // namespace twinray
