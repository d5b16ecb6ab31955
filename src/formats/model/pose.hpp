// A model at one moment.
#pragma once

#include "model.hpp"

namespace raytrace::model {

struct Piece {
  std::shared_ptr<const FileMesh> mesh;  ///< the model's own, unless a skin or morph has changed it
  Placement placement;
};

struct Pose {
  std::vector<Piece> pieces;
  std::vector<Light> lights;     ///< in their places
  std::optional<Camera> camera;  ///< the first; `at` is one unit ahead of it
};

/// `time` runs from 0 to 1 over the animation, which may be null. Throws Error if a vertex ends up nowhere.
Pose pose_of(const Model& model, const Animation* animation, double time);

}  // namespace raytrace::model
