// The readers that are modules, and what they may ask of the program. They throw Error with the cause alone.
#pragma once

#include <span>

#include "model.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::model {

/// Holds what a file unpacks to within the same bound as a gzip file.
class Budget {
 public:
  void earn(std::size_t bytes_read) { left_ += 200 * static_cast<double>(bytes_read); }
  void spend(double bytes) {
    if ((left_ -= bytes) < 0) throw Error("the file unpacks to more than the limit of 200 times its size");
  }

  void count_faces(const FileMesh& mesh) {
    if ((faces_ += mesh.triangles.size() + mesh.strokes.size()) > max_mesh_size)
      throw Error("the file has more triangles than the limit of " + std::to_string(max_mesh_size));
  }

 private:
  std::size_t faces_ = 0;
  double left_ = 128 << 20;
};

struct ImageSource {
  std::string name;
  std::optional<std::string_view> bytes;  ///< unset for a side file
};

class Resources {
 public:
  virtual ~Resources() = default;

  /// The bytes of a side file, which last as long as this does.
  virtual std::string_view file(const std::string& name) = 0;
  /// Keeps outputs off a side file that may not be read.
  virtual void mention(const std::string& name) = 0;
  /// Null for each that a preview goes without, and for all if no materials are wanted.
  virtual std::vector<std::shared_ptr<const Bitmap>> images(std::span<const ImageSource> sources) = 0;

  std::string name;  ///< of the model's file
  Budget budget;
};

Model read_gltf(std::string_view file, Resources& resources);  ///< in `gltf`
Model read_3mf(std::string_view file, Resources& resources);   ///< in `threemf`

struct Converted {
  std::string glb;
  glm::dvec3 up;
};
/// Collada, FBX or OFF, by the extension given. In `assimp`.
Converted convert_to_gltf(std::string_view file, const std::string& extension);

}  // namespace raytrace::model
