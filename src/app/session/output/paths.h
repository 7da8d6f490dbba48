// Checking and building the paths of output files.

#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace twinray {

/// Throws InputError if the output is one of the inputs, by any spelling or link.
void check_is_not_an_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// Throws InputError for a file that is named twice, and OutputError for one that cannot be written.
void check_destinations(std::span<const std::filesystem::path> paths);

/// Throws InputError unless the name ends with .exr.
void check_checkpoint_name(const std::filesystem::path& checkpoint);

bool has_placeholder(const std::filesystem::path& pattern, std::string_view placeholder);

/// Returns the pattern with `name` in every place of the placeholder.
std::filesystem::path filled_in(const std::filesystem::path& pattern, std::string_view placeholder,
                                std::string_view name);

/// Creates the folder of a file. Throws OutputError.
void make_folder(const std::filesystem::path& file);

/// Joins the paths with commas.
std::string list_of(std::span<const std::filesystem::path> paths);

}  // namespace twinray
