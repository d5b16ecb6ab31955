#pragma once

#include <bit>
#include <vector>

#include "compile/tables/storage.hpp"
#include "kernel/data/learned.hpp"

namespace raytrace {

/// A value for each of the first `most` places that are asked for, laid out as the kernel searches them.
template <class Value>
class Places {
 public:
  explicit Places(std::size_t most)
      : most_(most), checks_(std::bit_ceil(2 * most)), numbers_(checks_.size()) {}

  /// Null for no place, and for a new one if there is no room.
  Value* find(kernel::PlaceKey key) {
    if (key.check == 0) return nullptr;
    const std::size_t index = index_in(checks_, key);
    if (checks_[index] == 0) {
      if (values_.size() == most_) return nullptr;
      checks_[index] = key.check;
      numbers_[index] = static_cast<std::int32_t>(values_.size());
      values_.push_back({key, {}});
    }
    return &values_[numbers_[index]].second;
  }

  /// `row_of(value)` gives a place's row, or a negative number to leave it out.
  template <class RowOf>
  kernel::PlaceTable table(Storage& storage, RowOf row_of) const {
    std::vector<std::pair<kernel::PlaceKey, std::int32_t>> kept;
    for (const auto& [key, value] : values_) {
      if (const std::int32_t row = row_of(value); row >= 0) kept.emplace_back(key, row);
    }
    if (kept.empty()) return {};
    std::vector<std::int32_t> checks(
        std::bit_ceil(8 * kept.size()));  // so empty that a search seldom takes two steps
    std::vector<std::int32_t> rows(checks.size());
    for (const auto& [key, row] : kept) {
      const std::size_t index = index_in(checks, key);
      checks[index] = key.check;
      rows[index] = row;
    }
    const auto index_mask = static_cast<std::int32_t>(checks.size() - 1);
    return {storage.keep(std::move(checks)), storage.keep(std::move(rows)), index_mask};
  }

 private:
  static std::size_t index_in(const std::vector<std::int32_t>& checks, kernel::PlaceKey key) {
    std::size_t index = key.hash & (checks.size() - 1);
    while (checks[index] != 0 && checks[index] != key.check) index = (index + 1) & (checks.size() - 1);
    return index;
  }

  std::size_t most_;
  std::vector<std::int32_t> checks_, numbers_;
  std::vector<std::pair<kernel::PlaceKey, Value>> values_;
};

}  // namespace raytrace
