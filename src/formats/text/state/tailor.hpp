// Shapes that are drawn as meshes. Each is rough while the scene is read, and is made again once the camera
// and the picture's size say how fine it has to be.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "raytrace/base/error.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace::language {

struct Recipe {
  /// For the most that the mesh may stray, as a share of its own size. Throws Error.
  std::function<Mesh(double fineness)> make;
  std::string key = {};  ///< recipes with the same one, unless that is empty, share their mesh
};

class Tailor {
 public:
  static constexpr std::size_t max_triangles = 40'000'000;

  /// `place` is blamed for what goes wrong only later. Throws Error.
  std::shared_ptr<const Mesh> rough_mesh(Recipe recipe, Diagnostic place = {});

  /// Throws InputError.
  void refine(Scene& scene);

 private:
  struct Entry {
    std::shared_ptr<const Mesh> mesh;
    Recipe recipe;
    Diagnostic place;
    double radius;
    double pixels = 0;  ///< the most that it measures across in the picture
  };

  void measure(const Scene& scene);

  std::vector<Entry> entries_;
  std::map<const Mesh*, std::size_t> by_mesh_;
  std::map<std::string, std::size_t> by_key_;
  std::size_t triangles_ = 0;
};

}  // namespace raytrace::language
