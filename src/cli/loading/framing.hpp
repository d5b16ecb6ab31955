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

/// Where the subject is in some frames of a film.
class Journey {
 public:
  explicit Journey(Scene& first);

  void add(const Scene& later);
  /// That of the first frame, unless the subject leaves its picture. Then one that holds it throughout.
  Framing framing();

 private:
  Framing first_;
  Scene marks_;  ///< of the corners of its boxes
  bool camera_turns_ = false;
  bool leaves_ = false;
};

/// Takes a placed camera round what it looks at, to the right.
void orbit(Camera& camera, double turns);

}  // namespace raytrace::cli
