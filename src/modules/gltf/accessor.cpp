#include "accessor.hpp"

#include "formats/input/byte_order.hpp"

namespace raytrace::model {
namespace {

/// Elements in a buffer view.
struct Elements {
  std::string_view bytes;
  int type;
  int parts;
  bool is_normalized = false;
  std::size_t stride = 0;

  /// Cuts `bytes` down to `count` elements from `offset` on.
  bool narrow(std::size_t offset, std::size_t count) {
    const int width = tinygltf::GetComponentSizeInBytes(type);
    const std::size_t size = width * parts;
    stride = std::max(stride, size);
    if (width < 1 || width > 4 || offset > bytes.size()) return false;
    bytes.remove_prefix(offset);
    return count == 0 || (count - 1) * stride + size <= bytes.size();
  }

  template <class Stored, class Number>
  void copy_as(std::size_t first, std::size_t count, int wanted, Number* target) const {
    for (std::size_t i = 0; i < count; ++i) {
      for (int part = 0; part < std::min(parts, wanted); ++part) {
        const auto value =
            load_number<Stored>(&bytes[(first + i) * stride + part * sizeof(Stored)], std::endian::little);
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): these bytes are numbers
        Number& number = target[i * wanted + part] = value;
        if constexpr (std::is_integral_v<Stored> && !std::is_integral_v<Number>) {
          if (is_normalized)
            number = std::max(number / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
        }
      }
    }
  }

  template <class Number>
  void copy(std::size_t first, std::size_t count, int wanted, Number* target) const {
    switch (type) {
      case TINYGLTF_COMPONENT_TYPE_BYTE: return copy_as<std::int8_t>(first, count, wanted, target);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return copy_as<std::uint8_t>(first, count, wanted, target);
      case TINYGLTF_COMPONENT_TYPE_SHORT: return copy_as<std::int16_t>(first, count, wanted, target);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return copy_as<std::uint16_t>(first, count, wanted, target);
      case TINYGLTF_COMPONENT_TYPE_FLOAT:
        if constexpr (std::is_integral_v<Number>) throw Error("indices must be whole numbers");
        return copy_as<float>(first, count, wanted, target);
      default: return copy_as<std::uint32_t>(first, count, wanted, target);
    }
  }
};

}  // namespace

Accessor::Accessor(Document& document, int index)
    : document_(document),
      index_(index),
      stated_(item(document.gltf.accessors, index, "accessor")),
      parts_(tinygltf::GetNumComponentsInType(stated_.type)) {
  if (stated_.count > 3 * max_mesh_size)
    throw Error(fmt::format("accessor {} has more elements than the limit of {}", index, 3 * max_mesh_size));
}

template <class Number>
void Accessor::read(std::size_t first, std::size_t size, int wanted, Number* target) const {
  const auto require = [&](bool holds, const char* fault) {
    if (!holds) throw Error(fmt::format("accessor {} {}", index_, fault));
  };
  constexpr const char* overreach = "reaches past the end of its buffer view";
  require(first + size <= count(), "has too few elements");
  if (stated_.bufferView >= 0) {
    Elements dense{document_.view(stated_.bufferView), stated_.componentType, parts_, stated_.normalized,
                   document_.gltf.bufferViews[stated_.bufferView].byteStride};
    require(dense.narrow(stated_.byteOffset, count()), overreach);
    dense.copy(first, size, wanted, target);
  } else {
    for (std::size_t i = 0; i < size; ++i) std::fill_n(target + i * wanted, std::min(parts_, wanted), 0);
  }
  if (const auto& sparse = stated_.sparse; sparse.isSparse) {
    Elements places{document_.view(sparse.indices.bufferView), sparse.indices.componentType, 1};
    Elements values{document_.view(sparse.values.bufferView), stated_.componentType, parts_,
                    stated_.normalized};
    require(sparse.count >= 0 && places.narrow(sparse.indices.byteOffset, sparse.count) &&
                values.narrow(sparse.values.byteOffset, sparse.count),
            overreach);
    document_.resources.budget.spend(sparse.count);
    for (int i = 0; i < sparse.count; ++i) {
      std::uint32_t place = 0;
      places.copy(i, 1, 1, &place);
      if (place >= first && place < first + size)
        values.copy(i, 1, wanted, target + (place - first) * wanted);
    }
  }
  require(
      std::all_of(target, target + size * wanted,
                  [](Number number) { return std::abs(static_cast<double>(number)) <= max_mesh_coordinate; }),
      "holds a number that is infinite, huge or not one at all");
}

template void Accessor::read(std::size_t, std::size_t, int, float*) const;
template void Accessor::read(std::size_t, std::size_t, int, std::uint32_t*) const;

std::vector<float> Accessor::all(int wanted) const {
  document_.resources.budget.spend(static_cast<double>(count() * wanted * sizeof(float)));
  std::vector<float> numbers(count() * wanted);
  read(0, count(), wanted, numbers.data());
  return numbers;
}

}  // namespace raytrace::model
