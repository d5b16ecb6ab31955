#include "header.hpp"

#include <algorithm>
#include <cmath>

#include "formats/input/word_cursor.hpp"
#include "parts.hpp"

namespace raytrace::ply {
namespace {

constexpr std::size_t max_header_lines = 10'000;

/// Both spellings, in the order of Type.
constexpr std::string_view type_names[][2] = {
    {"char", "int8"},   {"uchar", "uint8"}, {"short", "int16"},  {"ushort", "uint16"}, {"int", "int32"},
    {"uint", "uint32"}, {"long", "int64"},  {"ulong", "uint64"}, {"float", "float32"}, {"double", "float64"}};

std::optional<std::size_t> find_property(const Element& element,
                                         std::initializer_list<std::string_view> names, bool list) {
  for (const auto name : names) {
    for (std::size_t i = 0; i < element.properties.size(); ++i) {
      if (element.properties[i].name == name && element.properties[i].is_list() == list) return i;
    }
  }
  return std::nullopt;
}

std::string read_name(WordCursor& words) {
  if (!words.more()) words.fail_for_want_of("a name");
  return lower_case(words.word());
}

Type read_type(WordCursor& words) {
  const std::string name = lower_case(words.peek());
  for (std::size_t i = 0; i < std::size(type_names); ++i) {
    if (name != type_names[i][0] && name != type_names[i][1]) continue;
    words.word();
    return static_cast<Type>(i);
  }
  words.fail_for_want_of("a type such as float, int or uchar");
}

Encoding read_encoding(WordCursor& words) {
  const std::string name = lower_case(words.peek());
  if (name == "ascii") return Encoding::text;
  if (name == "binary_little_endian") return Encoding::little_endian;
  if (name == "binary_big_endian") return Encoding::big_endian;
  words.fail_for_want_of("ascii, binary_little_endian or binary_big_endian");
}

void add_element(WordCursor& words, Header& header) {
  const std::string_view place = words.peek();
  std::string name = read_name(words);
  if (header.find(name) != nullptr) words.fail(place, "a second element named " + quote(name));
  const double count = parse_number(words.peek()).value_or(-1);
  if (count < 0 || count > 1e18 || count != std::floor(count)) words.fail_for_want_of("a number of rows");
  words.word();
  words.expect_end();
  header.elements.push_back({std::move(name), static_cast<std::uint64_t>(count), {}});
}

Property read_property(WordCursor& words) {
  Property property;
  if (lower_case(words.peek()) == "list") {
    words.word();
    property.length_type = read_type(words);
  }
  property.type = read_type(words);
  if (!words.more()) words.fail_for_want_of("a name");
  property.name = lower_case(words.rest());  // point-cloud tools put spaces in the names of their fields
  return property;
}

/// The next line that is not empty.
WordCursor next_line(Input& input) {
  while (const auto line = input.line()) {
    if (line->number > max_header_lines) {
      input.fail(line->number,
                 "the header is longer than the limit of " + std::to_string(max_header_lines) + " lines");
    }
    WordCursor words(input, *line);
    if (words.more()) return words;
  }
  input.fail(input.last_line(), "the file ends before 'end_header'");
}

}  // namespace

double Property::full_scale() const {
  if (type == Type::float32 || type == Type::float64) return 1;
  return type == Type::uint16 ? 65535 : 255;
}

std::optional<std::size_t> Element::find(std::initializer_list<std::string_view> names) const {
  return find_property(*this, names, false);
}

std::optional<std::size_t> Element::find_list(std::initializer_list<std::string_view> names) const {
  return find_property(*this, names, true);
}

const Element* Header::find(std::string_view name) const {
  const auto found = std::find_if(elements.begin(), elements.end(),
                                  [&](const Element& element) { return element.name == name; });
  return found == elements.end() ? nullptr : &*found;
}

Header read_header(Input& input) {
  input.require_text(Input::first_letters);
  WordCursor words = next_line(input);
  if (lower_case(words.peek()) != "ply") words.fail_for_want_of("'ply' at the start of a PLY file");

  Header header;
  std::optional<Encoding> encoding;
  while (true) {
    words = next_line(input);
    const std::string_view place = words.word();
    const std::string keyword = lower_case(place);
    if (keyword == "end_header") break;
    if (keyword == "format") {
      encoding = read_encoding(words);
    } else if (keyword == "comment" || keyword == "obj_info") {
      header.comments.emplace_back(words.rest());
    } else if (keyword == "element") {
      add_element(words, header);
    } else if (keyword == "property") {
      if (header.elements.empty()) words.fail(place, "a property before any element");
      header.elements.back().properties.push_back(read_property(words));
    } else if (keyword != "created") {  // Blender 2.4 leaves "comment" out before its name
      words.fail(place, "expected format, comment, element, property or end_header, found " + quote(place));
    }
  }
  if (!encoding) words.fail({}, "the header has no 'format' line");
  header.encoding = *encoding;
  for (const Element& element : header.elements) {
    if (element.count > 0 && element.properties.empty()) {
      words.fail({}, "the element " + quote(element.name) + " has no properties");
    }
  }
  return header;
}

}  // namespace raytrace::ply
