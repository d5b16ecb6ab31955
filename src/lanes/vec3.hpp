#pragma once

#include <cstdint>

namespace raytrace {

/// Three numbers of any kind: `float` in stored data, one for each lane in the kernel.
template <class F>
struct Vec3 {
  F x, y, z;
};

template <class F>
struct IntegerFor {
  using Type = typename F::Integer;
};
template <>
struct IntegerFor<float> {
  using Type = std::int32_t;
};

/// The 32-bit integer with as many lanes as `F`.
template <class F>
using IntOf = typename IntegerFor<F>::Type;

}  // namespace raytrace
