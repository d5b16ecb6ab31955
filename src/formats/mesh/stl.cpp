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

/// A facet's last two bytes may hold five bits each of red, green and blue. Materialise's programs say so in
/// the title, with a colour for the whole, and the others do it the other way round.
class FacetColors {
 public:
  explicit FacetColors(std::string_view title) {
    constexpr std::string_view label = "COLOR=";
    const std::size_t at = title.substr(0, title_bytes - 4).find(label);
    if (at == std::string_view::npos) return;
    whole_.emplace();
    for (int i = 0; i < 3; ++i)
      (*whole_)[i] = static_cast<unsigned char>(title[at + label.size() + i]) / 255.0F;
  }

  std::optional<glm::vec3> of(std::uint16_t bits) const {
    const glm::vec3 low_first = glm::vec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.0F;
    const bool is_marked = bits >> 15 != 0;
    // Programs that copy the title and know nothing of colours leave zeros.
    if (whole_) return is_marked || bits == 0 ? whole_ : low_first;
    return is_marked ? std::optional(glm::vec3(low_first.z, low_first.y, low_first.x)) : std::nullopt;
  }

 private:
  std::optional<glm::vec3> whole_;
};

void read_binary(Input& input, Draft& draft) {
  BigVector<glm::dvec3>& points = draft.points;
  const std::string_view header = input.take(header_bytes);
  if (header.size() < header_bytes) input.fail(0, "the file is cut off inside its header");
  const std::size_t count = load_number<std::uint32_t>(&header[title_bytes], std::endian::little);
  if (count > max_mesh_size) input.fail(0, "the header announces " + past_limit("triangles"));
  const FacetColors colors(header);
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
    if (const auto color =
            colors.of(load_number<std::uint16_t>(&facet[facet_bytes - 2], std::endian::little))) {
      draft.triangle_colors.resize(i, unpainted);
      draft.triangle_colors.push_back(*color);
    }
  }
  if (!draft.triangle_colors.empty()) draft.triangle_colors.resize(count, unpainted);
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
    read_binary(input, draft);
  } else {
    read_text(input, draft.points);
  }
  draft.mesh.triangles = separate_triangles(draft.points.size() / 3);
  return draft;
}

}  // namespace raytrace
