#pragma once

#include <deque>

#include "scene/io/formats/gltf/item.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::gltf {

/// A .gltf or .glb file, parsed, with the bytes of its buffers at hand. Its const functions may be called from any
/// thread.
class Document {
 public:
  /// Parses the file and reads its buffers. Fails for a version, or a required extension, that is not supported.
  Document(const SourceFile& file, Importer& importer);

  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  Item root;
  Table accessors, animations, buffer_views, cameras, images, lights, materials, meshes, nodes, samplers, scenes, skins,
      textures, variants;

  const SourceFile& file() const { return file_; }

  /// Returns the bytes of a buffer view, decompressed if need be.
  std::string_view bytes_of_view(const json::Entry& reference) const {
    return views_[buffer_views.index_of(reference)];
  }

  std::string_view binary_chunk() const { return binary_chunk_; }

  /// Returns the buffers that are files of their own: where each is named, and its bytes.
  const std::vector<std::pair<SourceLocation, std::string_view>>& buffer_files() const { return buffer_files_; }

  /// Returns the size in bytes of the file and all its buffers.
  uint64_t size() const { return size_; }

 private:
  std::string_view read_buffer(const Item& buffer, std::string_view binary_chunk, Importer& importer);
  void read_views(std::span<const std::string_view> buffers, const Table& table);

  const SourceFile& file_;
  std::optional<SourceFile> json_chunk_;
  json::Value json_;
  std::deque<std::string> owned_bytes_;
  std::string_view binary_chunk_;
  std::vector<std::pair<SourceLocation, std::string_view>> buffer_files_;
  std::vector<std::string_view> views_;
  uint64_t size_ = 0;
};

}  // namespace twinray::io::gltf
