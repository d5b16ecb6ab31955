// Lines that are kept under a name, to run with other values each time.
#include <fmt/core.h>

#include "formats/text/statements/statements.hpp"
#include "interpreter.hpp"

namespace raytrace::language {
namespace {

constexpr std::size_t max_parameters = 64;
/// A call takes about as long as this many lines.
constexpr double steps_per_call = 20;

/// Closes the scope and the group of a call, also when the run stops.
struct Call {
  Call(Context& running, const Transform& transform, std::size_t& open_calls)
      : context(running), open(++open_calls) {
    context.variables.open_scope();
    context.builder.open_group(transform);
  }
  ~Call() {
    context.builder.close_group();
    context.variables.close_scope();
    --open;
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  Context& context;
  std::size_t& open;
};

}  // namespace

void Interpreter::run_macro(Statement& s) {
  // Its lines are taken even if this one is at fault.
  recording_ =
      std::make_shared<Macro>(Macro{"", {}, file().script.name(), context_.folder, "", file().line + 1});
  Macro& macro = *recording_;
  const std::string name = read_variable_name(s);
  Statement keyword(name, nullptr);
  keyword.next_keyword();
  if (match_shape(keyword) != nullptr || match_keyword(keyword, command_keywords) != nullptr ||
      opens_block(keyword) || keyword.is("end") || keyword.is("else") || keyword.is("include"))
    s.fail_value(quote(name) + " is a statement already; choose another name");
  macro.name = name;
  while (!s.at_end()) {
    Macro::Parameter parameter{read_variable_name(s), std::nullopt};
    if (std::ranges::any_of(macro.parameters,
                            [&](const auto& other) { return same_word(other.name, parameter.name); }))
      s.fail_value(quote(parameter.name) +
                   " is a parameter already; in a call, letter case does not tell them apart");
    if (macro.parameters.size() == max_parameters)
      s.fail_value(fmt::format("a macro has more than the limit of {} parameters", max_parameters));
    if (s.at_number() || s.at_text()) parameter.otherwise = read_variable_value(s, context_.variables);
    macro.parameters.push_back(std::move(parameter));
  }
}

void Interpreter::record_macro() {
  const std::shared_ptr<Macro> macro = std::exchange(recording_, nullptr);
  std::size_t depth = 1;
  while (const auto line = file().script.next()) {
    steps_ += static_cast<double>(steps_for(*line));
    Statement s(line->text, nullptr);
    if (s.next_keyword()) depth += opens_block(s) ? 1 : s.is("end") ? -1 : 0;
    if (depth == 0) break;
    (macro->text += line->text) += '\n';
    ++macro->line_count;
  }
  if (depth > 0) report({macro->file, macro->first_line - 1, 1, "this block has no 'end'"});
  context_.macros.insert_or_assign(macro->name, macro);
}

void Interpreter::call_macro(Statement& s, const Macro& macro) {
  s.is(macro.name);
  spend(steps_per_call);
  if (open_macros_ == max_macro_depth)
    throw LimitFault{
        {s.name_offset(), fmt::format("macros nest deeper than the limit of {}", max_macro_depth)}};
  std::vector<std::optional<Variables::Variable>> values;
  for (const Macro::Parameter& parameter : macro.parameters) values.push_back(parameter.otherwise);
  TransformValues own;
  while (s.next_name()) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (s.is(macro.parameters[i].name)) values[i] = read_variable_value(s, context_.variables);
    }
    own.read(s);
  }
  for (std::size_t i = 0; i < values.size(); ++i) s.required(values[i], macro.parameters[i].name.c_str());
  // After an error there will be no picture, and a macro that calls itself might never end.
  if (!errors_.empty() && open_macros_ > 0) return;
  const Call call(context_, own.within(context_.builder.transform(), s), open_macros_);
  for (std::size_t i = 0; i < values.size(); ++i)
    Variables::assign(context_.variables[macro.parameters[i].name], values[i].value());
  const bool is_operand = context_.builder.solid() != nullptr;  // which counts as one shape
  if (is_operand) context_.builder.open_solid(SolidStep::Kind::unite);
  run_script(Script(macro.file, {macro.text, macro.first_line, macro.line_count}), macro.folder);
  if (is_operand) context_.builder.close_solid();
}

}  // namespace raytrace::language
