// One brick of the photon map: what it has gathered, and how finely that is worth showing.
#pragma once

#include <glm/vec3.hpp>
#include <vector>

#include "tracer.hpp"

namespace raytrace {

struct Texel {
  glm::vec3 light{0};
  glm::vec3 heading{0};  ///< × the brightness
  float difference = 0;  ///< in brightness, between the two halves of the photons

  float brightness() const { return (light.r + light.g + light.b) / 3; }
  void operator+=(const Texel& other) {
    light += other.light;
    heading += other.heading;
    difference += other.difference;
  }
};

class Brick {
 public:
  /// A survey may miss a brick that is seen edge on, so each starts with some detail.
  explicit Brick(bool is_volume) : level(is_volume ? 1 : 3), dimensions_(is_volume ? 3 : 2) {}

  float pixels = 0;  ///< that see it
  int level;         ///< the finest that they need
  bool is_lit = false;
  /// Sums over the paths that see it: 1, its albedo by their weight, and their brightness without caustics.
  float views = 0, albedo = 0, other_light = 0;

  int cover_side() const { return is_volume() ? kernel::volume_cover_side : kernel::cover_side; }
  bool is_volume() const { return dimensions_ == 3; }
  bool is_empty() const { return texels_.empty() && few_.empty(); }
  std::size_t texel_count(int at_level) const { return std::size_t{1} << at_level * dimensions_; }

  /// `half` is 1 or -1. `spare_texels` is what it may take; a photon that it keeps counts as one.
  void add(const Deposit& deposit, float half, std::size_t& spare_texels);

  struct Estimate {
    int level;
    std::vector<Texel> texels;  ///< each is its part of `whole`, row by row
    Texel whole;
    std::int32_t cover;  ///< see `kernel::PhotonMap::covers`
    float cover_share;
    float squared_error;  ///< of a texel's brightness, were it spread over the whole brick
  };

  /// Merges texels for as long as that removes more noise than detail, which the two halves tell apart.
  Estimate estimate() const;

 private:
  static constexpr std::size_t kept_texels = 1 << 18;

  struct Photon {
    Texel texel;
    std::int32_t place;
  };

  std::size_t index_of(std::int32_t place, int at_level) const;
  std::vector<Texel> gridded(int at_level) const;
  std::vector<Texel> halved(const std::vector<Texel>& texels, int at_level) const;

  int dimensions_;
  std::int32_t cover_ = 0;
  std::vector<Photon> few_;  ///< until a grid would be no larger
  std::vector<Texel> texels_;
};

}  // namespace raytrace
