#pragma once

#include "raytrace/scene/scene.hpp"

namespace raytrace::cli {

/// Whether the camera leaves anything to automatic framing.
bool needs_framing(const Camera& camera);

/// The automatic framing of one frame, which the other frames of a film keep.
class Framing {
 public:
  /// If the subject or the camera `may_turn`, the camera stands back until the subject fits from all around.
  /// The scene is left as it was.
  Framing(Scene& scene, bool may_turn);

  /// Fills in what the camera leaves unset. What the scene does set may move: a camera with a changing
  /// `direction` circles the same point at the same distance.
  void apply_to(Camera& camera) const;

 private:
  Camera given_;
  Camera framed_;
};

}  // namespace raytrace::cli
