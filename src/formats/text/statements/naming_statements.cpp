// Statements that give something a name. Each does so even when it fails, which spares the name's uses an
// error of their own.
#include "formats/text/state/file_value.hpp"
#include "formats/text/values/colors.hpp"
#include "statements.hpp"

namespace raytrace::language {
namespace {

std::string read_new_name(Statement& s) {
  std::string name(s.word("a name"));
  if (s.at_number()) s.fail("this needs a name of its own, and then named values");
  return name;
}

glm::vec2 read_texture_scale(Statement& s) {
  const double u = s.number(coordinates);
  const double v = s.at_number() ? s.number(coordinates) : u;
  if (s.has_comma_between_digits()) {
    s.fail_name(
        "this comma may be a decimal one; write one number with a point, or two with a space between");
  }
  if (!lengths.holds(std::abs(u)) || !lengths.holds(std::abs(v))) s.fail_name("'scale' must not be 0");
  return {u, v};
}

Texture read_texture_values(Statement& s, Context& context) {
  using Pattern = Texture::Pattern;
  Texture texture;
  std::optional<Pattern> pattern;
  bool has_colors = false;
  bool has_line_width = false;
  const auto choose = [&](Pattern chosen) {
    if (pattern) s.fail_name("a texture has only one pattern or file");
    pattern = chosen;
  };
  while (s.next_name()) {
    if (s.is("first")) texture.first = read_surface_color(s);
    if (s.is("second")) texture.second = read_surface_color(s);
    has_colors |= s.matched();
    if (s.is("checker")) choose(Pattern::checker);
    if (s.is("grid")) choose(Pattern::grid);
    if (s.is("noise")) choose(Pattern::noise);
    if (s.is("marble")) choose(Pattern::marble);
    if (s.is("file")) {
      choose(Pattern::image);
      texture.image = read_bitmap_file(s, context);
    }
    if (s.is("scale")) texture.scale = read_texture_scale(s);
    if (s.is("offset")) {
      texture.offset.x = s.number(coordinates);
      texture.offset.y = s.number(coordinates);
    }
    if (s.is("line_width")) {
      texture.line_width = s.number(shares);
      has_line_width = true;
    }
  }
  if (!pattern) s.fail("a texture needs a name and then checker, grid, noise, marble or file");
  if (has_colors && pattern == Pattern::image) s.fail("a texture from a file has no 'first' or 'second'");
  if (has_line_width && pattern != Pattern::grid) s.fail("only a grid has a 'line_width'");
  texture.pattern = *pattern;
  return texture;
}

/// A value for `set`. Sets `reads_itself` if it depends on the variable's old value.
Variables::Variable read_value(Statement& s, Variables& variables, std::string_view name,
                               bool& reads_itself) {
  if (s.at_number()) {
    const double number = s.number();
    const std::string_view typed = s.value_text();
    const Variables::Variable* old = typed.starts_with('(') ? variables.use(name) : nullptr;
    reads_itself =
        old != nullptr && old->from_options && variables.reads(typed.substr(1, typed.size() - 2), *old);
    return {number, std::nullopt};
  }
  const std::string text(s.word("a value"));
  if (s.value_text() == text) {
    if (text.starts_with('=')) s.fail_value("write 'set NAME VALUE', without '='");
    if (variables.has(text)) s.fail_value("a variable goes in brackets, and text in double quotes");
    if (!is_variable_name(text) || !s.at_end()) {
      s.fail_value("put a whole expression in brackets, and text in double quotes");
    }
  }
  return {text_code(text), text};
}

}  // namespace

void read_material(Statement& s, Context& context) {
  MaterialLibrary& library = context.builder.library;
  const std::string name = read_new_name(s);
  try {
    MaterialValues values(library);
    while (s.next_name()) values.read(s);
    library.define(name, values.resolve());
  } catch (const Fault&) {
    library.define(name, Material{.light = 1});  // a lamp goes with the most values
    throw;
  }
}

void read_texture(Statement& s, Context& context) {
  MaterialLibrary& library = context.builder.library;
  const std::string name = read_new_name(s);
  try {
    library.define(name, read_texture_values(s, context));
  } catch (const Fault&) {
    Texture stand_in;
    stand_in.pattern = Texture::Pattern::image;
    library.define(name, stand_in);
    throw;
  }
}

std::string read_variable_name(Statement& s) {
  const std::string_view name = s.word("a variable's name");
  if (!is_variable_name(name)) {
    s.fail_value(quote(name) + " cannot name a variable; use letters, digits and '_', and no '='");
  }
  if (name == "frame" || name == "time") s.fail_value(quote(name) + " is built in; choose another name");
  return std::string(name);
}

void read_set(Statement& s, Context& context) {
  Variables& variables = context.variables;
  const std::string name = read_variable_name(s);
  const std::size_t name_offset = s.value_offset();
  try {
    bool reads_itself = false;
    Variables::Variable value = read_value(s, variables, name, reads_itself);
    s.finish();
    Variables::Variable& variable = variables[name];
    if (variable.counts_a_loop) throw Fault{name_offset, quote(name) + " counts the turns of an open loop"};
    if (variable.from_options && !reads_itself) return variables.restore_definition(name);
    variable.number = value.number;
    variable.text = std::move(value.text);
  } catch (const Fault&) {
    if (!variables.has(name)) variables[name].number = 1;
    throw;
  }
}

void read_seed(Statement& s, Context& context) {
  const double seed = s.number(coordinates);
  s.finish();
  context.variables.seed(seed);
}

}  // namespace raytrace::language
