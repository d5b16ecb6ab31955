// What a PLY file says that it holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raytrace::ply {

enum class Encoding : std::uint8_t { text, little_endian, big_endian };

enum class Type : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

struct Property {
  std::string name;  ///< in lower case
  Type type = Type::float32;
  std::optional<Type> length_type;  ///< set for a list

  bool is_list() const { return length_type.has_value(); }
  /// The value of a colour channel at full strength: 1 for reals, 65535 for 16 bits, else 255.
  double full_scale() const;
};

struct Element {
  std::string name;         ///< in lower case
  std::uint64_t count = 0;  ///< as the header claims it, so never a size to allocate
  std::vector<Property> properties;

  /// The index of the first of these single values that the element has.
  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;
  /// The same for lists.
  std::optional<std::size_t> find_list(std::initializer_list<std::string_view> names) const;
};

struct Header {
  Encoding encoding = Encoding::text;
  std::vector<Element> elements;
  std::vector<std::string> comments;

  /// Null if there is none.
  const Element* find(std::string_view name) const;
};

}  // namespace raytrace::ply
