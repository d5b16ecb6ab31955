#include "variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "statement.hpp"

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
  if (number) return {*number, std::nullopt, true};
  Variables::Variable variable{text_code(value), value, true};
  try {
    Statement numbers(value, nullptr);
    variable.parts = numbers.position();
    variable.is_vector = numbers.at_end();
  } catch (const Fault&) {  // it is only text
  }
  return variable;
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

const Variables::Variable* Variables::find(std::string_view name) const {
  const auto found = variables_.find(name);
  return found != variables_.end() && found->second.is_set ? &found->second : nullptr;
}

Variables::Variable& Variables::operator[](std::string_view name) {
  auto found = variables_.find(name);
  if (found == variables_.end() || !found->second.is_set) {
    // Expressions may have taken this name for a constant.
    for (const auto* constant : {"pi", "tau", "e", "frame", "time"}) {
      if (same_word(name, constant)) compiled_.clear();
    }
    found = variables_.try_emplace(std::string(name), Variable{.text = {}, .is_set = false}).first;
  }
  Variable& variable = found->second;
  if (!scopes_.empty() && scopes_.back().try_emplace(&variable, variable).second)
    variable.from_options = variable.counts_a_loop = false;
  variable.is_set = true;
  return variable;
}

void Variables::assign(Variable& variable, Variable value) {
  value.from_options = variable.from_options;
  value.counts_a_loop = variable.counts_a_loop;
  variable = std::move(value);
}

void Variables::close_scope() {
  for (auto& [variable, hidden] : scopes_.back()) *variable = std::move(hidden);
  scopes_.pop_back();
}

void Variables::define_function(std::string name, NamedFunction function) {
  NamedFunction& known = functions_[std::move(name)];
  if (known.body != function.body || known.parameters != function.parameters) compiled_.clear();
  known = std::move(function);
}

Lowered Variables::lowered(std::string_view expression, std::span<const std::string_view> parameters) const {
  const bool compares_text = expression.find_first_of("\"'") != std::string_view::npos;
  std::vector<std::string_view> hidden(parameters.begin(), parameters.end());
  std::erase_if(hidden, [&](std::string_view name) { return find(name) == nullptr; });
  return lower(
      expression, functions_,
      [&](std::string_view name) {
        const Variable* variable = find(name);
        return variable != nullptr && variable->is_vector && !(variable->text && compares_text);
      },
      hidden);
}

std::pair<const Variables::Variable*, const double*> Variables::place_of(std::string_view name) {
  if (const Variable* variable = use(name)) return {variable, &variable->number};
  const std::string_view whole = name.substr(0, name.rfind("__"));
  for (int part = 0; part < 3; ++part) {
    if (const Variable* variable = name == part_name(whole, part) ? use(whole) : nullptr)
      return {variable, variable->is_vector ? &variable->parts[part] : &variable->number};
  }
  return {};
}

ExpressionError Variables::explained(const ExpressionError& error) const {
  if (error.unknown_name.empty()) return error;
  std::string hint = variables_.contains(error.unknown_name)
                         ? "; it was local to a macro"
                         : did_you_mean_key(error.unknown_name, variables_);
  if (hint.empty()) hint = "; give it a value with 'set' or -D";
  return {"unknown variable " + quote(error.unknown_name) + hint, error.offset};
}

const Variables::Variable* Variables::use(std::string_view name) {
  auto found = variables_.find(name);
  if (found == variables_.end() && (same_word(name, "frame") || same_word(name, "time"))) {
    found = variables_.find(lower_case(name));
  }
  if (found == variables_.end() || !found->second.is_set) return nullptr;
  if (found->first == "frame" || found->first == "time") has_read_clock_ = true;
  if (found->second.from_options) report_.used_definitions.insert(found->first);
  return &found->second;
}

bool Variables::holds_text(std::string_view expression) const {
  const Variable* variable = find(trim(expression));
  return variable != nullptr && variable->text;
}

Variables::Compiled& Variables::compiled(std::string_view expression) {
  if (const auto found = compiled_.find(expression); found != compiled_.end()) {
    const auto is_as_before = [](const Input& input) {
      return input.variable->is_set &&
             (input.variable->is_vector == input.is_part || (input.variable->text && !input.is_part));
    };
    if (std::ranges::all_of(found->second.inputs, is_as_before)) return found->second;
    compiled_.erase(found);
  }
  if (compiled_.size() >= most_compiled) compiled_.clear();
  std::vector<Input> inputs;
  std::list<double> texts;
  const auto lookup = [&](std::string_view name) -> const double* {
    if (name.starts_with('"')) return &texts.emplace_back(text_code(name.substr(1, name.size() - 2)));
    const auto [variable, place] = place_of(name);
    if (variable != nullptr) inputs.push_back({variable, place != &variable->number});
    return place;
  };
  try {
    Calculation made(lowered(expression), lookup, &random_state_);
    return compiled_.emplace(expression, Compiled{std::move(made), std::move(inputs), std::move(texts)})
        .first->second;
  } catch (const ExpressionError& error) {
    throw explained(error);
  }
}

bool Variables::reads(std::string_view expression, const Variable& variable) {
  return std::ranges::count(compiled(expression).inputs, &variable, &Input::variable) > 0;
}

glm::dvec3 Variables::result_of(Compiled& code) {
  for (const auto& [input, is_part] : code.inputs) {
    if (!input->text || is_part || !code.texts.empty()) continue;
    const bool comma = input->text->find(',') != std::string::npos;
    throw ExpressionError(fmt::format("a variable here holds the text {}, which is not a number{}",
                                      quote(*input->text), comma ? "; write a decimal comma as a point" : ""),
                          0);
  }
  const glm::dvec3 parts = code.calculation.evaluate();
  for (const double value : {parts.x, parts.y, parts.z}) {
    if (!std::isfinite(value))
      throw ExpressionError(std::isnan(value) ? "this expression gives nan, which is not a number"
                                              : "this expression gives infinity",
                            0);
  }
  return parts;
}

double Variables::evaluate(std::string_view expression) {
  Compiled& code = compiled(expression);
  if (code.calculation.is_vector())
    throw ExpressionError("this is a vector, where one number should be; '.x', '.y' and '.z' give its parts",
                          0);
  return result_of(code).x;
}

std::pair<glm::dvec3, bool> Variables::evaluate_parts(std::string_view expression) {
  Compiled& code = compiled(expression);
  return {result_of(code), code.calculation.is_vector()};
}

/// A number from `-D` keeps the form in which it was typed, such as 007.
std::string Variables::spelling(std::string_view name, const Variable& variable) const {
  if (variable.text) return *variable.text;
  if (variable.is_vector)
    return fmt::format("{} {} {}", variable.parts.x, variable.parts.y, variable.parts.z);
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

/// Unset if what stands between the braces is no field.
std::optional<std::string> Variables::field_text(std::string_view field) {
  const std::string_view name = field.substr(0, field.find(':'));
  std::string_view form = name == field ? "0" : field.substr(name.size() + 1);
  const std::size_t point = form.find('.');
  if (point != std::string_view::npos && form.ends_with('f')) form.remove_suffix(1);
  const auto width = point == 0 ? 0.0 : parse_number(form.substr(0, point));
  const auto decimals = point == std::string_view::npos ? 0.0 : parse_number(form.substr(point + 1));
  const auto is_small = [](std::optional<double> count) { return count && *count >= 0 && *count < 100; };
  const Variable* variable = !name.empty() && is_small(width) && is_small(decimals) ? use(name) : nullptr;
  if (variable == nullptr) return std::nullopt;
  if (point == std::string_view::npos || variable->text || variable->is_vector)
    return fmt::format("{:0>{}}", spelling(name, *variable), static_cast<int>(width.value_or(0)));
  const int digits = static_cast<int>(decimals.value_or(0));
  const bool shows_as_zero = std::abs(variable->number) < 0.5 * std::pow(10, -digits);
  return fmt::format("{:0{}.{}f}", shows_as_zero ? 0 : variable->number,
                     std::max(static_cast<int>(width.value_or(0)), 1), digits);
}

std::string_view Variables::fill_in(std::string_view text) {
  result_.clear();
  while (!text.empty() && result_.size() <= longest_text) {
    const std::size_t close = text.front() == '{' ? text.substr(0, 80).find('}') : std::string_view::npos;
    const auto value = close == std::string_view::npos ? std::nullopt : field_text(text.substr(1, close - 1));
    result_ += value.value_or(std::string(1, text.front()));
    text.remove_prefix(value ? close + 1 : 1);
  }
  if (!text.empty()) throw ExpressionError(fmt::format("text may have at most {} bytes", longest_text), 0);
  return result_;
}

}  // namespace language
}  // namespace raytrace
