#include <algorithm>
#include <utility>

#include "formats/bitmap/read_bitmap.hpp"
#include "formats/expression/expression.hpp"
#include "formats/input/blocks.hpp"
#include "formats/mesh/read_mesh.hpp"
#include "promises.hpp"
#include "raytrace/formats/text/load.hpp"
#include "sandbox.hpp"
#include "support/gzip.hpp"
#include "targets.hpp"

namespace raytrace::fuzz {
namespace {

std::pair<std::string_view, std::string_view> split(std::string_view bytes, std::string_view separator) {
  const std::size_t at = std::min(bytes.find(separator), bytes.size());
  return {bytes.substr(0, at), bytes.substr(at)};
}

void load(const std::string& text, LoadOptions options) {
  options.max_steps = 1000;
  Assets assets;
  LoadReport report;
  check(load_scene(sandbox().write("scene.txt", confined(text)), options, assets, report));
}

/// Files of an odd length are smoothed.
void load_mesh(const char* name, std::string_view bytes) {
  const auto angle = bytes.size() % 2 == 1 ? std::optional(60.0) : std::nullopt;
  check(read_mesh(sandbox().write(name, bytes), {.crease_angle = angle}));
}

std::string read_by_lines(Input input) {
  std::string text;
  while (const auto line = input.line()) text += std::string(line->text) + '\n';
  return text;
}

std::string read_by_blocks(Input input) {
  std::string text;
  parse_blocks(input, Input::all_lines, [&](Lines lines) -> KeepBlock {
    return [&text, lines]() mutable {
      while (lines.count > 0) text += std::string(lines.pop().text) + '\n';
    };
  });
  return text;
}

}  // namespace

void scene(std::string_view bytes) {
  load(std::string(bytes), {.definitions = {{"count", "3"}, {"tint", "1 0.5 0"}}, .frame = 2, .time = 0.5});
}

void expression(std::string_view bytes) {
  const double value = 1.5;
  std::uint64_t random_state = 0;
  const auto lookup = [&](std::string_view name) { return name.size() % 2 == 1 ? &value : nullptr; };
  try {
    Expression(bytes, lookup, &random_state).evaluate();
  } catch (const ExpressionError& error) {
    require(error.offset <= bytes.size(), "a fault lies in the expression");
    throw;
  }
}

void obj(std::string_view bytes) {
  const auto [model, materials] = split(bytes, "\f\n");
  sandbox().write("model.mtl", confined(materials.substr(materials.empty() ? 0 : 2)));
  load_mesh("model.obj", confined(model));
}

void ply_mesh(std::string_view bytes) {
  const auto [header, rows] = split(bytes, "\nend_header\n");
  load_mesh("model.ply", confined(header).append(rows));
}

void stl(std::string_view bytes) { load_mesh("model.stl", bytes); }

void model(std::string_view format, std::string_view bytes) {
  Assets assets;
  LoadReport report;
  check(load_scene(sandbox().write("model." + std::string(format), bytes), {.definitions = {}, .time = 0.5},
                   assets, report));
}

void bitmap(std::string_view bytes) { check(read_bitmap(sandbox().write("picture", bytes))); }

void particles(std::string_view format, std::string_view bytes) {
  const auto [style, rest] = split(bytes, "\n");
  const std::string name = "particles." + std::string(format);
  const auto path = sandbox().write(name, rest.substr(rest.empty() ? 0 : 1));
  const LoadOptions options{
      .definitions = {}, .frame = static_cast<int>(style.size() % 2), .count_frames = true};
  if (!style.empty()) return load("particles file \"" + name + "\" " + std::string(style), options);
  Assets assets;
  LoadReport report;
  check(load_scene(path, options, assets, report));
}

void input(std::string_view bytes) {
  const auto path = sandbox().write("input", bytes);
  const std::string lines = read_by_lines(Input(path));
  require(read_by_blocks(Input(path)) == lines, "blocks hold the same lines");

  Input packed(sandbox().write("input.gz", testing::gzip(std::string(bytes))));
  const Input::Position start = packed.position();
  packed.skip_lines(bytes.size() % 7);
  packed.seek(start);
  require(read_by_lines(std::move(packed)) == read_by_lines(Input::from_text(bytes, "input.gz")),
          "packing and seeking change no line");
}

}  // namespace raytrace::fuzz
