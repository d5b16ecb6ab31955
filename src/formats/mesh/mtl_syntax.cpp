#include <algorithm>

#include "formats/input/word_cursor.hpp"
#include "mtl.hpp"

namespace raytrace {
namespace {

template <class Value>
using Field = std::pair<std::string_view, std::optional<Value> MtlEntry::*>;

constexpr Field<float> number_fields[] = {{"ns", &MtlEntry::shininess},       {"d", &MtlEntry::opacity},
                                          {"tr", &MtlEntry::transparency},    {"ni", &MtlEntry::ior},
                                          {"illum", &MtlEntry::illumination}, {"pr", &MtlEntry::roughness},
                                          {"pm", &MtlEntry::metal},           {"pc", &MtlEntry::coat},
                                          {"pcr", &MtlEntry::coat_roughness}};

constexpr Field<MtlMap> map_fields[] = {
    {"map_kd", &MtlEntry::diffuse_map},   {"map_ke", &MtlEntry::emission_map},
    {"map_pr", &MtlEntry::roughness_map}, {"norm", &MtlEntry::normal_map},
    {"map_bump", &MtlEntry::bump_map},    {"bump", &MtlEntry::bump_map},
    {"map_d", &MtlEntry::opacity_map},    {"map_pm", &MtlEntry::metal_map}};

/// The options of a map that take one word; `-s`, `-o`, `-t` and `-mm` take up to three numbers.
constexpr std::string_view word_options[] = {"-blendu", "-blendv",  "-bm",     "-boost", "-cc",
                                             "-clamp",  "-imfchan", "-texres", "-type",  "-colorspace"};

constexpr double largest_value = 1e30;

float read_value(WordCursor& words, double lowest = 0) {
  return static_cast<float>(std::clamp(words.number(), lowest, largest_value));
}

Color read_color(WordCursor& words) {
  const float first = read_value(words);
  if (!words.more()) return Color(first);
  return {first, read_value(words), read_value(words)};
}

glm::vec2 read_option_numbers(WordCursor& words, float otherwise) {
  glm::vec3 values{read_value(words, -largest_value), otherwise, otherwise};
  for (int i = 1; i < 3 && parse_number(words.peek()); ++i) values[i] = read_value(words, -largest_value);
  return values;
}

/// Other statements are passed over: every exporter has some of its own.
void read_statement(const Input& input, std::string_view keyword, WordCursor& words, MtlEntry& entry) {
  if (keyword == "kd") entry.diffuse = read_color(words);
  if (keyword == "ks") entry.specular = read_color(words);
  if (keyword == "ke") entry.emission = read_color(words);
  if (keyword == "d" && words.peek() == "-halo") words.word();
  for (const auto& [name, field] : number_fields) {
    if (keyword == name) entry.*field = read_value(words);
  }
  for (const auto& [name, field] : map_fields) {
    if (keyword == name) entry.*field = read_map(input, words);
  }
}

}  // namespace

std::vector<std::string> library_names(std::string_view text) {
  std::string spaced(text);
  std::replace(spaced.begin(), spaced.end(), '\t', ' ');
  const std::string lowered = lower_case(spaced);
  constexpr std::string_view ending = ".mtl ";
  std::vector<std::string> names;
  for (std::size_t first = 0; first < spaced.size();) {
    const std::size_t last = std::min(lowered.find(ending, first), spaced.size()) + ending.size() - 1;
    names.push_back(spaced.substr(first, last - first));
    first = spaced.find_first_not_of(' ', last);
  }
  return names;
}

bool is_map_keyword(std::string_view keyword) {
  return keyword.starts_with("map_") || is_among(keyword, {"bump", "norm", "disp", "decal", "refl"});
}

std::optional<MtlMap> read_map(const Input& input, WordCursor& words) {
  MtlMap map;
  while (true) {
    const std::string option = lower_case(words.peek());
    if (is_among(option, {"-s", "-o", "-t", "-mm"})) {
      words.word();
      const glm::vec2 values = read_option_numbers(words, option == "-s" ? 1 : 0);
      if (option == "-s") map.scale = values;
      if (option == "-o") map.offset = values;
    } else if (std::ranges::find(word_options, option) != std::end(word_options)) {
      words.word();
      const std::string_view value = words.word();
      if (option == "-bm") map.bump = std::clamp(parse_number(value).value_or(1), -1e6, 1e6);
      if (option == "-clamp") map.clamps = lower_case(value) == "on";
    } else {
      break;
    }
  }
  std::string_view name = words.rest();
  // A name may hold '#' too, but hardly after its extension.
  if (const std::size_t remark = name.find(" #", name.find('.')); remark != std::string_view::npos)
    name = trim(name.substr(0, remark));
  if (name.empty() || name == ".") return std::nullopt;  // what exporters write for an empty slot
  map.file = {input.name(), words.line(), name};
  return map;
}

void parse_mtl(const std::filesystem::path& path, MtlLibrary& library) {
  Input input(path);
  input.require_text();
  MtlEntry unnamed;
  MtlEntry* entry = &unnamed;
  while (const auto line = input.line()) {
    WordCursor words(input, *line);
    const std::string keyword = lower_case(words.word());
    if (keyword == "newmtl") {
      entry = &(library[std::string(words.rest())] = {});
    } else {
      read_statement(input, keyword, words, *entry);
    }
  }
}

}  // namespace raytrace
