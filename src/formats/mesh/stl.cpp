// A facet's normal only repeats what its corners say, and is often wrong, so it is not read.
#include <algorithm>

#include "draft.hpp"
#include "formats/input/blocks.hpp"
#include "formats/input/byte_order.hpp"
#include "formats/input/word_cursor.hpp"

namespace raytrace {
namespace {

constexpr std::size_t title_bytes = 80;
constexpr std::size_t header_bytes = title_bytes + 4;
constexpr std::size_t facet_bytes = 50;

/// A binary file's title may start with "solid" too. But text has no control characters, while the top byte
/// of any count within the limit is one.
bool is_binary(Input& input) {
  if (is_among(input.peek(2), {"\xFF\xFE", "\xFE\xFF"})) input.require_text();  // which refuses UTF-16
  return std::ranges::any_of(input.peek(header_bytes + facet_bytes),
                             [](unsigned char byte) { return byte < '\t'; });
}

void read_binary(Input& input, BigVector<glm::dvec3>& points) {
  const std::string_view header = input.take(header_bytes);
  if (header.size() < header_bytes) input.fail(0, "the file is cut off inside its header");
  const std::size_t count = load_number<std::uint32_t>(&header[title_bytes], std::endian::little);
  if (count > max_mesh_size) input.fail(0, "the header announces " + past_limit("triangles"));
  points.reserve(3 * std::min<std::uint64_t>(count, input.size().value_or(0) / facet_bytes));

  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view facet = input.take(facet_bytes);
    if (facet.size() < facet_bytes) {
      input.fail(0, fmt::format("the file is cut off: it ends after {} of {} triangles", i, count));
    }
    const auto coordinate = [&](int index) {
      const auto value = load_number<float>(&facet[sizeof(float) * index], std::endian::little);
      if (!std::isfinite(value))
        input.fail(0, fmt::format("triangle {} of {} holds {}", i + 1, count, value));
      return value;
    };
    for (int at = 3; at < 12; at += 3)
      points.emplace_back(coordinate(at), coordinate(at + 1), coordinate(at + 2));
  }
  if (input.peek(facet_bytes).size() == facet_bytes) {
    input.fail(0, fmt::format("the file holds more than the {} triangles that its header announces", count));
  }
}

enum class Keyword : std::uint8_t { solid, facet, outer, vertex, endloop, endfacet, endsolid, color };
constexpr std::string_view keywords[] = {"solid",   "facet",    "outer",    "vertex",
                                         "endloop", "endfacet", "endsolid", "color"};

struct Statement {
  Keyword keyword;
  Line line;
};

/// Follows the order of a text file's statements.
class Grammar {
 public:
  bool is_complete() const { return step_ == 0; }

  void follow(const Input& input, const Statement& statement) {
    const Keyword found = statement.keyword;
    if (step_ == between_facets && found == Keyword::color) return;
    if (step_ == between_facets && found == Keyword::endsolid) {
      step_ = 0;
    } else if (found == order[step_]) {
      step_ = step_ + 1 == std::size(order) ? between_facets : step_ + 1;
    } else {
      WordCursor(input, statement.line).fail_for_want_of(quote(keywords[static_cast<int>(order[step_])]));
    }
  }

 private:
  static constexpr Keyword order[] = {Keyword::solid,  Keyword::facet,  Keyword::outer,   Keyword::vertex,
                                      Keyword::vertex, Keyword::vertex, Keyword::endloop, Keyword::endfacet};
  static constexpr std::size_t between_facets = 1;
  std::size_t step_ = 0;
};

Keyword read_keyword(WordCursor& words) {
  const std::string_view word = words.word();
  const auto* found = std::ranges::find(keywords, lower_case(word));
  if (found == std::end(keywords)) words.fail(word, quote(word) + " is not a keyword of the STL format");
  return static_cast<Keyword>(found - keywords);
}

void read_text(Input& input, BigVector<glm::dvec3>& points) {
  Grammar grammar;
  const std::size_t line_count = parse_blocks(input, Input::all_lines, [&](Lines lines) -> KeepBlock {
    std::vector<Statement> statements;
    std::vector<glm::dvec3> corners;
    while (lines.count > 0) {
      WordCursor words(input, lines.pop());
      if (!words.more()) continue;
      statements.push_back({read_keyword(words), words.line()});
      if (statements.back().keyword != Keyword::vertex) continue;
      corners.push_back({words.number(), words.number(), words.number()});
      words.expect_end();
    }
    return [&, statements = std::move(statements), corners = std::move(corners)] {
      for (const Statement& statement : statements) grammar.follow(input, statement);
      append(points, corners);
      if (points.size() > 3 * max_mesh_size) input.fail(0, "the file has " + past_limit("triangles"));
    };
  });
  if (!grammar.is_complete()) input.fail(line_count, "the file is cut off: it ends before 'endsolid'");
}

}  // namespace

Draft read_stl(Input& input) {
  Draft draft;
  if (is_binary(input)) {
    read_binary(input, draft.points);
  } else {
    read_text(input, draft.points);
  }
  draft.mesh.triangles = separate_triangles(draft.points.size() / 3);
  return draft;
}

}  // namespace raytrace
