// The scene as models, and copies of them in one another.
#pragma once

#include <deque>

#include "anchor.hpp"
#include "compile/shapes/contents.hpp"

namespace raytrace {

struct Model;

struct Copy {
  const Model* model;
  Placement placement;  ///< from the model's space
  std::optional<std::uint32_t> material = {};
  std::uint32_t object = 0;
  glm::vec3 pattern_scale{1};

  /// This copy, where the whole that it is a part of is copied as `outer` is.
  Copy within(const Copy& outer) const {
    return {model, compose(outer.placement, placement), outer.material ? outer.material : material,
            outer.material ? outer.object : outer.object + object, pattern_scale};
  }
};

/// It holds either shapes or copies; only the world holds both.
struct Model {
  Contents contents;
  kernel::AllShapes shapes = {};
  std::vector<kernel::LookRow<float>> parts = {};  ///< see `kernel::Model::parts`
  kernel::Solid solid = {};

  std::vector<Copy> copies = {};            ///< in its own space
  std::optional<Landmarks> landmarks = {};  ///< of the copies, before they were moved there
  int levels = 0;                           ///< of copies within copies

  Bounds bounds = {};
};

struct World {
  Model top;
  std::deque<Model> models;
};

}  // namespace raytrace
