#pragma once

#include "document.hpp"

namespace raytrace::model {

/// A list of numbers, vectors or matrices of any layout: strided, quantised, sparse or all zeros.
class Accessor {
 public:
  Accessor(Document& document, int index);

  std::size_t count() const { return stated_.count; }
  int parts() const { return parts_; }

  /// Writes `wanted` finite numbers for each of `size` elements. Parts that the elements lack stay as they
  /// are. For floats and 32-bit indices.
  template <class Number>
  void read(std::size_t first, std::size_t size, int wanted, Number* target) const;

  std::vector<float> all(int wanted) const;

 private:
  Document& document_;
  int index_;
  const tinygltf::Accessor& stated_;
  int parts_;
};

}  // namespace raytrace::model
