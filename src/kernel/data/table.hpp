#pragma once

#include <cstddef>
#include <cstdint>

#include "lanes/vec3.hpp"

namespace raytrace::kernel {

/// No instruction set has more lanes. Arrays end with this many spare values, so a load may overhang.
constexpr int max_lanes = 16;

template <template <class> class Row>
constexpr std::size_t column_count = sizeof(Row<float>) / sizeof(float);

/// Rows stored column by column. A row type is a template over its number type and holds only 32-bit values,
/// so one definition serves as a stored row (`Row<float>`) and as a row in each lane (`Row<Float>`).
/// The table of a feature that the scene does not use has no rows.
template <template <class> class Row>
struct Table {
  const float* cells = nullptr;
  std::int32_t size = 0;
  std::size_t stride = 0;  ///< from one column to the next
};

template <class F>
struct NumberRow {
  F value;
};

template <class F>
struct VectorRow {
  Vec3<F> value;
};

template <class F>
struct IntegerRow {
  IntOf<F> value;
};

/// A packed colour holds the square roots of red, green and blue in this many bits each, red lowest.
constexpr int packed_bits = 10;

/// A plain array.
template <class T>
struct List {
  const T* items = nullptr;
  std::int32_t size = 0;
};

}  // namespace raytrace::kernel
