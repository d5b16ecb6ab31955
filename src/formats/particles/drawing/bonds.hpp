#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/particles/frame/frame.hpp"

namespace raytrace::particles {

/// More than any atom has, even in a dense metal.
constexpr std::size_t max_bonds = 64;

/// All pairs that are no farther apart than the sum of their reaches, in order, in linear time.
/// `reach_of_kind` is indexed by `look.material`. Particles with a `look.object` of 0 have no bonds.
/// Throws Error if a particle has more than `max_bonds`.
std::vector<Bond> find_bonds(std::span<const Sphere> spheres, std::span<const double> reach_of_kind);

/// For each particle, whether one of the `targets` is within the distance.
std::vector<bool> find_near(std::span<const Sphere> spheres, std::span<const Sphere> targets,
                            double distance);

}  // namespace raytrace::particles
