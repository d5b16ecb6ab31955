// The errors of a Statement, with a guess at the cause where there is a likely one.
#include <fmt/core.h>

#include <algorithm>

#include "css_colors.hpp"
#include "material_library.hpp"
#include "statement.hpp"
#include "variables.hpp"

namespace raytrace::language {
namespace {

constexpr const char* comma_hint = "; a comma separates values, so write decimals with a point";

/// What word processors, spreadsheets and other languages put where it does not belong.
std::string character_hint(std::string_view word) {
  constexpr std::pair<std::string_view, const char*> hints[] = {
      {"\x1B", "it holds a terminal's colour code"},
      {"\xE2\x88\x92", "write the minus sign as '-'"},
      {"\xE2\x80\x93", "write the dash as '-'"},
      {"\xE2\x80\x9C", "use straight double quotes"},
      {";", "separate values with spaces, tabs or commas, not semicolons, and write one statement a line"},
      {"=", "write a name and its value without '='"},
      {"//", "a comment starts with '#'"},
      {"$", "a variable goes in brackets, without '$'"},
      {"<", "write a vector as three plain numbers"},
      {"[", "write a vector as three plain numbers"},
  };
  for (const auto& [characters, hint] : hints) {
    if (word.find(characters) != std::string_view::npos) return std::string("; ") + hint;
  }
  return "";
}

/// For words that other renderers use.
std::string statement_meant(std::string_view word) {
  constexpr std::pair<std::string_view, std::string_view> meanings[] = {
      {"cube", "'box'"},
      {"ball", "'sphere'"},
      {"floor", "'plane'"},
      {"ground", "'plane'"},
      {"object", "'mesh'"},
      {"background", "'backdrop' or 'sky'"},
      {"light", "'point' or 'sun'"},
      {"elif", "'else', and then 'if' on a line of its own"},
      {"elseif", "'else', and then 'if' on a line of its own"},
      {"endif", "'end'"},
      {"endfor", "'end'"},
      {"lamp", "'point', or a shape with a 'light'"}};
  for (const auto& [typed, meant] : meanings) {
    if (lower_case(word) == typed) return fmt::format("; did you mean {}?", meant);
  }
  return "";
}

/// For POV-Ray's braces, and for the words that only it and Tachyon have.
std::string other_renderer_hint(std::string_view word) {
  const bool is_foreign = word.find_first_of("{}") != std::string_view::npos ||
                          is_among(lower_case(word), {"begin_scene", "end_scene", "end_camera", "resolution",
                                                      "texdef", "fcylinder", "rad", "light_source",
                                                      "global_settings", "pigment", "look_at"});
  return is_foreign ? "; this looks like POV-Ray or Tachyon, and docs/switching.md in the manual shows how "
                      "to translate it"
                    : "";
}

/// For a value that has strayed onto a line of its own.
std::string continuation_hint(std::string_view word, bool is_indented) {
  const std::string name = lower_case(word);
  const bool is_value =
      (name == "light" && is_indented) ||
      is_among(name,
               {"color",     "center",    "radius", "from",    "to",     "at",       "up",          "fov",
                "normal",    "direction", "size",   "samples", "file",   "specular", "transparent", "ior",
                "roughness", "metal",     "coat",   "scale",   "rotate", "translate"});
  return is_value ? "; write one statement a line, with all its values on that line" : "";
}

/// A line to copy, for the statements that people write as other languages have them.
std::string example_of(std::string_view keyword) {
  constexpr std::string_view examples[] = {
      "sphere center 0 0 0 radius 1",   "box min 0 0 0 max 1 1 1",    "cylinder from 0 0 0 to 0 1 0 radius 1",
      "plane point 0 0 0 normal 0 1 0", "camera from 0 2 6 at 0 0 0", "sun direction 1 1 1",
      "point at 0 5 0 light 25",        "image size 1280 720",        "mesh file \"cow.obj\"",
      "particles file \"water.xyz\"",   "for i 1 10 step 1",
  };
  for (const auto example : examples) {
    if (same_word(example.substr(0, example.find(' ')), keyword)) return fmt::format(", as in: {}", example);
  }
  return "";
}

/// For a material or a colour without its name before it.
std::string bare_value_hint(std::string_view word, std::span<const std::string_view> names,
                            const MaterialLibrary* materials) {
  const auto takes = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
  if (takes("material") && materials != nullptr && materials->has_material(word)) {
    return fmt::format("; did you mean 'material {}'?", word);
  }
  const bool is_color =
      std::ranges::any_of(css_colors, [&](const CssColor& color) { return same_word(color.name, word); });
  return takes("color") && is_color ? fmt::format("; did you mean 'color {}'?", word) : "";
}

}  // namespace

void Statement::fail_at(const char* place, std::string message) const {
  throw Fault{static_cast<std::size_t>(place - begin_), std::move(message)};
}

void Statement::fail_value(std::string message) const { fail_at(value_at_, std::move(message)); }
void Statement::fail_name(std::string message) const { fail_at(name_.data(), std::move(message)); }
void Statement::fail(std::string message) const { fail_at(keyword_.data(), std::move(message)); }

void Statement::fail_repeated() const { fail_name(fmt::format("{} is given twice", quote(name_))); }

void Statement::fail_missing(const char* name) const {
  fail(fmt::format("{} needs '{}'", quote(keyword_), name));
}

bool Statement::has_comma_between_digits() const {
  const char* last = std::min(at_ + 2, end_);
  int depth = 0;
  for (const char* c = name_.data() + name_.size(); c + 1 < last; ++c) {
    if (*c == '(') ++depth;
    if (*c == ')') --depth;
    if (depth == 0 && *c == ',' && is_digit(c[-1]) && is_digit(c[1])) return true;
  }
  return false;
}

void Statement::fail_range(const Range& range) const {
  fail_value(fmt::format("{} must be {}, not {}{}", quote(name_), range.words, value_text(),
                         has_comma_between_digits() ? comma_hint : ""));
}

void Statement::fail_unknown_name() const {
  const std::vector<std::string_view> names(offered_.begin(), offered_.begin() + offered_count_);
  const bool is_keyword = name_.data() == keyword_.data();
  std::string hint = other_renderer_hint(name_);
  if (hint.empty()) hint = character_hint(name_);
  if (hint.empty()) {
    hint = is_keyword ? continuation_hint(name_, is_separator(*begin_))
                      : bare_value_hint(name_, names, materials_);
  }
  if (hint.empty() && is_keyword) hint = statement_meant(name_);
  if (hint.empty()) hint = did_you_mean(name_, names);
  if (is_keyword) {
    if (parse_number(name_)) hint = "; to draw a table or molecule, use: particles file \"PATH\" format NAME";
    if (hint.empty()) hint = "; if this line is a remark, start it with '#'";
    fail(fmt::format("unknown statement {}{}", quote(name_), hint));
  }
  if (hint.empty()) {
    for (const auto name : names) hint += fmt::format("{}{}", hint.empty() ? "; it takes " : ", ", name);
  }
  fail_name(fmt::format("{} has no value called {}{}", quote(keyword_), quote(name_), hint));
}

void Statement::fail_stray() {
  const char* place = at_;
  const bool number = at_number();
  const std::string_view word = ends_word(*at_) ? std::string_view(at_, end_) : scan_word();
  if (number && value_at_ > name_.data()) {
    fail_at(place, fmt::format("too many numbers after {}{}", quote(name_),
                               has_comma_between_digits() ? comma_hint : ""));
  }
  std::string hint = character_hint(word);
  if (same_word(keyword_, "else")) {
    hint = "; 'else' stands alone, so put a further 'if' on the next line, and give it its own 'end'";
  } else if (value_at_ < keyword_.data() + keyword_.size() && !same_word(keyword_, "end")) {
    hint = "; each value needs its name before it" + example_of(keyword_);
  }
  fail_at(place, fmt::format("unexpected {} after {}{}", quote(word), quote(name_), hint));
}

void Statement::fail_not_a_number() {
  const std::string needs = fmt::format("{} needs {}", quote(name_), wanted_);
  if (at_end()) fail_value(needs + ", but the line ends");
  if (*at_ == '"') fail_value(needs + ", not quoted text");
  const std::string_view word = scan_word();
  std::string hint = character_hint(word);
  if (hint.empty() && variables_ != nullptr && variables_->has(word)) {
    hint = fmt::format("; a variable goes in brackets: ({})", word);
  } else if (hint.empty() && ((at_ != end_ && *at_ == '(') || word.find_first_of("*/^") != word.npos)) {
    hint = "; put a whole expression in brackets";
  } else if (same_word(name_, "for")) {
    hint = "; a loop takes a name, a first and a last number" + example_of(name_);
  }
  fail_value(fmt::format("{}, and {} is not a finite number{}", needs, quote(word), hint));
}

}  // namespace raytrace::language
