#include "obj_block.hpp"

#include <algorithm>
#include <limits>

#include "formats/input/word_cursor.hpp"

namespace raytrace {
namespace {

/// Statements that add no surface: groups, curves and settings for other programs.
constexpr std::string_view ignored_keywords[] = {
    "g",     "o",     "s",      "vp",     "mg",       "lod",      "bevel",      "cstype",   "deg", "bmat",
    "step",  "curv",  "curv2",  "parm",   "trim",     "hole",     "scrv",       "sp",       "end", "con",
    "ctech", "stech", "usemap", "maplib", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

float read_float(WordCursor& words) {
  constexpr double largest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(words.number(), -largest, largest));
}

class Parser {
 public:
  explicit Parser(std::size_t lines) : lines_(lines) {}

  ObjBlock take_block() { return std::move(block_); }

  /// Returns whether the keyword, which is in lower case, is known.
  bool read_statement(std::string_view keyword, WordCursor& words) {
    if (keyword == "v") {
      read_point(words);
    } else if (keyword == "f") {
      read_face(words);
    } else if (keyword == "vt") {
      read_uv(words);
    } else if (keyword == "vn") {
      block_.normals.push_back({read_float(words), read_float(words), read_float(words)});
      words.expect_end();
    } else if (keyword == "l" || keyword == "p") {
      read_strokes(words, keyword == "l");
    } else if (keyword == "usemtl") {
      block_.material_uses.push_back({read_name(words), triangle_count()});
    } else if (keyword == "mtllib") {
      block_.libraries.push_back(read_name(words));
    } else if (std::ranges::find(ignored_keywords, keyword) != std::end(ignored_keywords)) {
      while (!words.word().empty()) {  // the statement may go on in the next line
      }
    } else {
      return false;
    }
    return true;
  }

 private:
  std::size_t triangle_count() const { return block_.indices[ObjBlock::of_points].triangles.size(); }

  static Mention read_name(WordCursor& words) {
    const std::string_view name = words.rest();
    return {words.line(), name};
  }

  void read_point(WordCursor& words) {
    if (block_.points.empty()) block_.points.reserve(lines_);
    block_.points.push_back({words.number(), words.number(), words.number()});
    if (!words.more()) return;
    const float first = read_float(words);
    if (!words.more()) return;  // a weight, which only curves use
    block_.colors.resize(block_.points.size() - 1, unpainted);
    block_.colors.push_back({first, read_float(words), read_float(words)});
    if (words.more()) words.number();  // alpha
    words.expect_end();
  }

  void read_uv(WordCursor& words) {
    block_.uvs.push_back({read_float(words), words.more() ? read_float(words) : 0});
    if (words.more()) words.number();  // the depth in a solid texture
    words.expect_end();
  }

  /// Reads the index at `at` into a list of which this block holds `entries`. Returns its end.
  const char* read_index(WordCursor& words, const char* at, ObjBlock::List list, std::size_t entries,
                         ObjIndices& indices) {
    const char* const first = at;
    const char* const last = words.unread().end();
    const bool relative = at != last && *at == '-';
    if (relative || (at != last && *at == '+')) ++at;
    std::int64_t value = 0;
    constexpr auto limit = static_cast<std::int64_t>(max_mesh_size);
    for (; at != last && is_digit(*at) && value <= limit; ++at) value = value * 10 + (*at - '0');
    if (value == 0) words.fail_for_want_of("a corner such as 1, 1/2, 1//3 or 1/2/3, counting from 1");
    if (value > limit) words.fail({first, at}, "this index needs " + past_limit("entries"));

    if (relative) {
      const std::int64_t before_block = value - static_cast<std::int64_t>(entries);
      if (before_block > indices.needed_before) {
        indices.needed_before = before_block;
        indices.furthest_back = {words.line(), {first, at}};
      }
      indices.has_relative = true;
      corners_[list].push_back(ObjIndices::block_start - before_block);
    } else {
      if (value > indices.needed) {
        indices.needed = value;
        indices.highest = {words.line(), {first, at}};
      }
      corners_[list].push_back(value - 1);
    }
    return at;
  }

  void read_corner(WordCursor& words) {
    const char* at = read_index(words, words.unread().data(), ObjBlock::of_points, block_.points.size(),
                                block_.indices[ObjBlock::of_points]);
    for (const auto list : {ObjBlock::of_uvs, ObjBlock::of_normals}) {
      if (words.ends_word(at) || *at != '/') break;
      ++at;
      if (words.ends_word(at) || *at == '/') continue;
      at = read_index(words, at, list, list == ObjBlock::of_uvs ? block_.uvs.size() : block_.normals.size(),
                      block_.indices[list]);
    }
    if (!words.ends_word(at)) words.fail_for_want_of("a corner such as 1, 1/2, 1//3 or 1/2/3");
    words.move_to(at);
  }

  void read_strokes(WordCursor& words, bool are_joined) {
    std::vector<std::uint32_t>& ends = corners_[ObjBlock::of_points];
    ends.clear();
    while (words.more()) {
      read_index(words, words.unread().data(), ObjBlock::of_points, block_.points.size(), block_.strokes);
      words.word();
    }
    const std::size_t back = are_joined ? 1 : 0;
    for (std::size_t i = back; i < ends.size(); ++i)
      block_.strokes.triangles.emplace_back(ends[i - back], ends[i], ends[i]);
  }

  void read_face(WordCursor& words) {
    for (auto& corners : corners_) corners.clear();
    while (words.more()) read_corner(words);
    const std::size_t count = corners_[ObjBlock::of_points].size();
    if (count < 3) words.fail(words.unread(), "a face needs at least three corners");
    if (count > max_face_corners) words.fail({}, "this face has " + past_limit("corners", max_face_corners));

    const std::size_t first = triangle_count();
    if (count > 3)
      block_.polygons.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)});
    for (std::size_t list = 0; list < corners_.size(); ++list) {
      if (corners_[list].empty()) continue;
      if (corners_[list].size() != count) {
        words.fail({}, fmt::format("only some corners of this face have a {}",
                                   list == ObjBlock::of_uvs ? "UV" : "normal"));
      }
      auto& triangles = block_.indices[list].triangles;
      if (triangles.empty()) triangles.reserve(lines_ * std::min<std::size_t>(count - 2, 2));
      if (triangles.size() < first) triangles.resize(first, glm::uvec3(Mesh::missing));
      add_fan(corners_[list], triangles);
    }
  }

  ObjBlock block_;
  std::size_t lines_;
  std::array<std::vector<std::uint32_t>, 3> corners_;  ///< of the current face, for each list
};

}  // namespace

ObjBlock parse_obj_block(const Input& input, Lines lines) {
  Parser parser(lines.count);
  std::string lowered;
  while (lines.count > 0) {
    WordCursor words(input, lines.pop(), &lines);
    const std::string_view word = words.word();
    if (word.empty()) continue;
    std::string_view keyword = word;
    if (word.front() < 'a') keyword = lowered = lower_case(word);
    if (parser.read_statement(keyword, words)) continue;
    words.fail(word, keyword == "surf" ? "free-form surfaces cannot be drawn; export the model as polygons"
                                       : quote(word) + " is not a statement of the OBJ format");
  }
  return parser.take_block();
}

}  // namespace raytrace
