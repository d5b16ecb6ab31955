#pragma once

#include <algorithm>
#include <cstring>
#include <glm/vec3.hpp>
#include <memory>
#include <span>
#include <vector>

#include "base/parallel.hpp"
#include "kernel/data/table.hpp"
#include "raytrace/base/big_vector.hpp"

namespace raytrace {

inline Vec3<float> stored(const glm::vec3& a) { return {a.x, a.y, a.z}; }
inline glm::vec3 loaded(const Vec3<float>& a) { return {a.x, a.y, a.z}; }

/// Fills a table. Different threads may set different rows.
template <template <class> class Row>
struct TableWriter {
  float* cells = nullptr;
  std::size_t stride = 0;

  explicit operator bool() const { return cells != nullptr; }

  void set(std::size_t row, const Row<float>& values) const {
    for (std::size_t column = 0; column < kernel::column_count<Row>; ++column) {
      std::memcpy(cells + column * stride + row,
                  reinterpret_cast<const char*>(&values) + column * sizeof(float), sizeof(float));
    }
  }
};

/// Owns the arrays that the kernel's data points at.
class Storage {
 public:
  template <class Container>
  auto* keep(Container values) {
    auto owner = std::make_shared<Container>(std::move(values));
    hold(owner);
    bytes_ += owner->size() * sizeof(*owner->data());
    return owner->data();
  }

  /// For arrays that another owns too.
  void hold(std::shared_ptr<const void> owner) { owners_.push_back(std::move(owner)); }
  /// Of the arrays that it alone owns.
  std::size_t bytes() const { return bytes_; }

  template <class T>
  kernel::List<T> keep_list(std::vector<T> values) {
    const auto size = static_cast<std::int32_t>(values.size());
    return {keep(std::move(values)), size};
  }

  /// Gives the table `size` rows, which the caller then sets.
  template <template <class> class Row>
  TableWriter<Row> allocate(kernel::Table<Row>& table, std::size_t size) {
    if (size == 0) return {};
    // An odd number of cache lines keeps the columns from competing for the same place in the cache.
    const std::size_t stride = ((size / kernel::max_lanes + 2) | 1) * kernel::max_lanes;
    float* cells = keep(room_for<float>(stride * kernel::column_count<Row>));
    for (std::size_t column = 0; column < kernel::column_count<Row>; ++column) {
      std::fill(cells + column * stride + size, cells + (column + 1) * stride, 0.0F);
    }
    table = {cells, static_cast<std::int32_t>(size), stride};
    return {cells, stride};
  }

  /// Gives the table the rows `row_of(0)` to `row_of(size - 1)`.
  template <template <class> class Row, class RowOf>
  void fill(kernel::Table<Row>& table, std::size_t size, const RowOf& row_of) {
    const TableWriter<Row> writer = allocate(table, size);
    for (std::size_t row = 0; row < size; ++row) writer.set(row, row_of(row));
  }

 private:
  std::vector<std::shared_ptr<const void>> owners_;
  std::size_t bytes_ = 0;
};

}  // namespace raytrace
