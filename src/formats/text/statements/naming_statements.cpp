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

/// Whether the value that was just read depends on one that `-D` gave the variable.
bool reads_own_definition(const Statement& s, Variables& variables, std::string_view name) {
  const std::string_view typed = s.value_text();
  const Variables::Variable* old = typed.starts_with('(') ? variables.use(name) : nullptr;
  return old != nullptr && old->from_options && variables.reads(typed.substr(1, typed.size() - 2), *old);
}

}  // namespace

Variables::Variable read_variable_value(Statement& s, Variables& variables) {
  if (s.at_number()) {
    auto [parts, is_vector] = s.number_or_vector();
    if (is_vector || !s.at_number())
      return {.number = parts.x, .text = {}, .is_vector = is_vector, .parts = parts};
    const bool has_comma = s.has_comma_between_digits();
    parts.y = s.number();
    if (!s.at_number())
      s.fail_value(std::string("too many numbers: a value is one, or three for a vector") +
                   (has_comma ? "; a comma separates values, so write decimals with a point" : ""));
    parts.z = s.number();
    return {.text = {}, .is_vector = true, .parts = parts};
  }
  const std::string text(s.word("a value"));
  if (s.value_text() == text) {
    if (text.starts_with('=')) s.fail_value("write 'NAME VALUE', without '='");
    if (variables.has(text)) s.fail_value("a variable goes in brackets, and text in double quotes");
    if (!is_variable_name(text))
      s.fail_value("put a whole expression in brackets, and text in double quotes");
  }
  return {text_code(text), text};
}

void read_function(Statement& s, Context& context) {
  const std::string name = read_variable_name(s);
  std::string_view rest = s.rest();
  const std::size_t close = rest.find(')');
  if (!rest.starts_with('(') || close == std::string_view::npos)
    s.fail("a function has its parameters in brackets, as in: function wave(x, y) (sin(x) * y)");
  NamedFunction function;
  for (Statement names(rest.substr(1, close - 1), nullptr); !names.at_end();) {
    if (!names.next_keyword() || !is_variable_name(names.name()))
      s.fail_value("a function's parameters are names, with commas between them");
    function.parameters.emplace_back(names.name());
  }
  rest = trim(rest.substr(close + 1));
  function.body = trim(rest.substr(rest.starts_with('=') ? 1 : 0));
  if (function.body.empty() || function.body.size() > Expression::max_length)
    s.fail_value("a function needs an expression after its parameters, of at most 4000 characters");
  context.variables.define_function(name, std::move(function));
}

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
    const bool is_number = s.at_number();
    Variables::Variable value = read_variable_value(s, variables);
    const bool reads_itself = is_number && reads_own_definition(s, variables, name);
    if (value.text == s.value_text() && !s.at_end())
      s.fail_value("put a whole expression in brackets, and text in double quotes");
    s.finish();
    Variables::Variable& variable = variables[name];
    if (variable.counts_a_loop) throw Fault{name_offset, quote(name) + " counts the turns of an open loop"};
    if (variable.from_options && !reads_itself) return variables.restore_definition(name);
    Variables::assign(variable, std::move(value));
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
