#include "variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "names.hpp"

namespace raytrace {

bool is_variable_name(std::string_view name) {
  const auto fits = [](char c) { return c == '_' || is_digit(c) || is_letter(c); };
  constexpr std::size_t longest = 64;
  return !name.empty() && name.size() <= longest && !is_digit(name[0]) &&
         std::all_of(name.begin(), name.end(), fits) && !language::same_word(name, "and") &&
         !language::same_word(name, "or");
}

namespace language {
namespace {

constexpr std::size_t most_compiled = 4096;  // each takes about 10 kB
constexpr std::size_t longest_text = 4096;

Variables::Variable defined_as(const std::string& value) {
  const auto number = parse_number(trim(value));
  return number ? Variables::Variable{*number, std::nullopt, true}
                : Variables::Variable{text_code(value), value, true};
}

}  // namespace

double text_code(std::string_view text) {
  return std::ldexp(static_cast<double>(std::hash<std::string_view>()(text) | 1), 200);
}

Variables::Variables(const LoadOptions& options, LoadReport& report) : options_(options), report_(report) {
  variables_["frame"].number = options.frame;
  variables_["time"].number = options.time;
  for (const auto& [name, value] : options.definitions) variables_[name] = defined_as(value);
}

void Variables::restore_definition(std::string_view name) {
  for (const auto& definition : options_.definitions) {
    if (definition.name == name) variables_[definition.name] = defined_as(definition.value);
  }
  use(name);
}

Variables::Variable& Variables::operator[](std::string_view name) {
  const auto found = variables_.find(name);
  if (found != variables_.end()) return found->second;
  // Expressions may have taken this name for a constant.
  for (const auto* constant : {"pi", "tau", "e", "frame", "time"}) {
    if (same_word(name, constant)) compiled_.clear();
  }
  return variables_[std::string(name)];
}

const Variables::Variable* Variables::use(std::string_view name) {
  auto found = variables_.find(name);
  if (found == variables_.end() && (same_word(name, "frame") || same_word(name, "time"))) {
    found = variables_.find(lower_case(name));
  }
  if (found == variables_.end()) return nullptr;
  if (found->first == "frame" || found->first == "time") has_read_clock_ = true;
  if (found->second.from_options) report_.used_definitions.insert(found->first);
  return &found->second;
}

bool Variables::holds_text(std::string_view expression) const {
  const auto found = variables_.find(trim(expression));
  return found != variables_.end() && found->second.text;
}

const Variables::Compiled& Variables::compiled(std::string_view expression) {
  if (const auto found = compiled_.find(expression); found != compiled_.end()) return found->second;
  if (compiled_.size() >= most_compiled) compiled_.clear();
  std::vector<const Variable*> inputs;
  std::list<double> texts;
  const auto lookup = [&](std::string_view name) -> const double* {
    if (name.starts_with('"')) return &texts.emplace_back(text_code(name.substr(1, name.size() - 2)));
    const Variable* variable = use(name);
    return variable == nullptr ? nullptr : &inputs.emplace_back(variable)->number;
  };
  try {
    Expression made(expression, lookup, &random_state_);
    return compiled_.emplace(expression, Compiled{std::move(made), std::move(inputs), std::move(texts)})
        .first->second;
  } catch (const ExpressionError& error) {
    if (error.unknown_name.empty()) throw;
    std::string hint = did_you_mean_key(error.unknown_name, variables_);
    if (hint.empty()) hint = "; give it a value with 'set' or -D";
    throw ExpressionError("unknown variable " + quote(error.unknown_name) + hint, error.offset);
  }
}

bool Variables::reads(std::string_view expression, const Variable& variable) {
  const auto& inputs = compiled(expression).inputs;
  return std::find(inputs.begin(), inputs.end(), &variable) != inputs.end();
}

double Variables::evaluate(std::string_view expression) {
  const Compiled& code = compiled(expression);
  for (const Variable* input : code.inputs) {
    if (!input->text || !code.texts.empty()) continue;
    const bool comma = input->text->find(',') != std::string::npos;
    throw ExpressionError(fmt::format("a variable here holds the text {}, which is not a number{}",
                                      quote(*input->text), comma ? "; write a decimal comma as a point" : ""),
                          0);
  }
  const double value = code.expression.evaluate();
  if (!std::isfinite(value)) {
    throw ExpressionError(std::isnan(value) ? "this expression gives nan, which is not a number"
                                            : "this expression gives infinity",
                          0);
  }
  return value;
}

/// A number from `-D` keeps the form in which it was typed, such as 007.
std::string Variables::spelling(std::string_view name, const Variable& variable) const {
  if (variable.text) return *variable.text;
  for (const auto& definition : options_.definitions) {
    if (definition.name == name && parse_number(definition.value) == variable.number) return definition.value;
  }
  return fmt::format("{}", variable.number + 0.0);  // the sum turns -0 into 0
}

std::string_view Variables::evaluate_as_text(std::string_view expression) {
  const std::string_view name = trim(expression);
  const Variable* variable = use(name);
  return result_ =
             variable != nullptr ? spelling(name, *variable) : fmt::format("{}", evaluate(expression) + 0.0);
}

std::string_view Variables::fill_in(std::string_view text) {
  result_.clear();
  while (!text.empty() && result_.size() <= longest_text) {
    const std::size_t close = text.front() == '{' ? text.substr(0, 80).find('}') : std::string_view::npos;
    const std::string_view field = close == std::string_view::npos ? "" : text.substr(1, close - 1);
    const std::string_view name = field.substr(0, field.find(':'));
    const auto width = name == field ? 0.0 : parse_number(field.substr(name.size() + 1));
    const Variable* variable = !name.empty() && width && *width >= 0 && *width < 100 ? use(name) : nullptr;
    if (variable == nullptr) {
      result_ += text.front();
      text.remove_prefix(1);
      continue;
    }
    result_ += fmt::format("{:0>{}}", spelling(name, *variable), static_cast<int>(*width));
    text.remove_prefix(close + 1);
  }
  if (!text.empty()) throw ExpressionError(fmt::format("text may have at most {} bytes", longest_text), 0);
  return result_;
}

}  // namespace language
}  // namespace raytrace
