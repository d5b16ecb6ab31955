// The scene's marks, as the film's overlay.
#pragma once

#include "raytrace/image/film.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

class Overlay {
 public:
  /// The scene's camera is framed.
  explicit Overlay(const Scene& scene);

  bool is_empty() const { return marks_.empty(); }
  void paint(Film& film) const;

 private:
  std::vector<Mark> marks_;
  Camera camera_;
  Color ink_;
};

}  // namespace raytrace
