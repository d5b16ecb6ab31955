#include "formats/input/byte_order.hpp"
#include "formats/input/word_cursor.hpp"
#include "parts.hpp"

namespace raytrace::ply {
namespace {

std::size_t size_of(Type type) {
  constexpr std::size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return sizes[static_cast<int>(type)];
}

/// Takes one value off the front of `bytes`, which must hold it.
inline double take_value(std::string_view& bytes, Type type, std::endian order) {
  const char* at = bytes.data();
  bytes.remove_prefix(size_of(type));
  switch (type) {
    case Type::int8: return load_number<std::int8_t>(at, order);
    case Type::uint8: return load_number<std::uint8_t>(at, order);
    case Type::int16: return load_number<std::int16_t>(at, order);
    case Type::uint16: return load_number<std::uint16_t>(at, order);
    case Type::int32: return load_number<std::int32_t>(at, order);
    case Type::uint32: return load_number<std::uint32_t>(at, order);
    case Type::int64: return static_cast<double>(load_number<std::int64_t>(at, order));
    case Type::uint64: return static_cast<double>(load_number<std::uint64_t>(at, order));
    case Type::float32: return load_number<float>(at, order);
    case Type::float64: break;
  }
  return load_number<double>(at, order);
}

/// Adds the row at the front of `bytes` and returns its length, or zero if it is not all there.
std::size_t read_row(const Input& input, std::string_view bytes, std::endian order, Rows& rows) {
  const std::size_t available = bytes.size();
  for (const Property& property : rows.element->properties) {
    const Type type = property.length_type.value_or(property.type);
    if (bytes.size() < size_of(type)) return 0;
    const double value = take_value(bytes, type, order);
    if (!property.is_list()) {
      rows.cells.push_back(value);
      continue;
    }
    if (!is_list_length(value)) input.fail(0, "a list " + quote(property.name) + " has an impossible length");
    const auto length = static_cast<std::size_t>(value);
    if (bytes.size() < length * size_of(property.type)) return 0;
    rows.cells.push_back(static_cast<double>(rows.lists.size()));
    rows.lists.push_back(value);
    for (std::size_t i = 0; i < length; ++i) rows.lists.push_back(take_value(bytes, property.type, order));
  }
  ++rows.size;
  return available - bytes.size();
}

}  // namespace

void read_binary_rows(Input& input, const Element& element, Encoding encoding,
                      const std::function<void(Rows&)>& take) {
  const std::endian order = encoding == Encoding::big_endian ? std::endian::big : std::endian::little;
  std::size_t window = std::size_t{64} << 10;
  Rows rows;
  rows.element = &element;
  for (std::uint64_t left = element.count; left > 0; left -= rows.size) {
    rows.size = 0;
    rows.cells.clear();
    rows.lists.clear();
    const std::string_view bytes = input.peek(window);
    std::size_t used = 0;
    while (rows.size < left) {
      const std::size_t length = read_row(input, bytes.substr(used), order, rows);
      if (length == 0) break;
      used += length;
    }
    if (rows.size > 0) {
      input.take(used);
      rows.cells.resize(rows.size * element.properties.size());  // drops the start of an unfinished row
      take(rows);
    } else if (bytes.size() == window) {
      window *= 2;
    } else {
      return;
    }
  }
}

}  // namespace raytrace::ply
