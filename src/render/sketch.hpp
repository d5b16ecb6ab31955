// Rough stand-ins for tiles whose first round may not come before a deadline. The first round overwrites a
// sketch, so a picture that is finished owes nothing to one.
#pragma once

namespace raytrace {

/// How finely a tile is sketched. Each level takes four times the samples of the one before.
struct Sketch {
  int level = 0;

  /// The side of the squares of pixels that share one value.
  int block() const { return level < pixel_level ? 1 << (pixel_level - level) : 1; }
  /// In each square.
  int samples() const { return level > pixel_level ? 1 << 2 * (level - pixel_level) : 1; }
  double samples_per_pixel() const { return static_cast<double>(samples()) / (block() * block()); }
  Sketch finer() const { return {level + 1}; }

  /// What to draw after this level took `seconds`: the finest that the time left allows, or else the next.
  Sketch successor(double seconds, double seconds_left, int first_round) const {
    Sketch next = finer();
    for (double cost = 16 * seconds; cost < seconds_left && !next.reaches(first_round); cost *= 4)
      next = next.finer();
    return next;
  }

  /// Whether a first round of this many samples costs no more, and so takes its place.
  bool reaches(int first_round) const { return samples_per_pixel() >= first_round; }

  static constexpr int pixel_level = 3;
};

}  // namespace raytrace
