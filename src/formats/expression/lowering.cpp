#include "lowering.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/text.hpp"
#include "formats/input/words.hpp"

namespace raytrace {
namespace {

/// The text of each part. A number has the same in all three, so that it combines with a vector.
struct Value {
  std::array<std::string, 3> parts;
  bool is_vector = false;

  static Value number(const std::string& text) { return {{text, text, text}}; }
  Value& operator+=(const Value& more) {
    for (int i = 0; i < 3; ++i) parts[i] += more.parts[i];
    is_vector |= more.is_vector;
    return *this;
  }
};

using Arguments = std::map<std::string, Value, std::less<>>;

bool continues_name(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

class Lowering {
 public:
  Lowering(const NamedFunctions& functions, const std::function<bool(std::string_view)>& is_vector,
           std::span<const std::string_view> hidden)
      : functions_(functions), is_vector_(is_vector), hidden_(hidden) {}

  Lowered run(std::string_view text) {
    const Value value = whole(text, {});
    if (result_.is_as_typed) return {{std::string(text)}};
    result_.is_vector = stored(value).is_vector;
    return std::move(result_);
  }

 private:
  [[noreturn]] static void fail(const std::string& message) { throw ExpressionError(message, 0); }

  Value whole(std::string_view text, const Arguments& arguments) {
    Value value = until_separator(text, arguments);
    for (; !text.empty(); value += until_separator(text, arguments))
      value += take(text, 1);  // for the parser to refuse
    return value;
  }

  static Value take(std::string_view& text, std::size_t count) {
    return Value::number(
        std::string(std::exchange(text, text.substr(std::min(count, text.size()))).substr(0, count)));
  }

  /// Works it out once, however often it is used.
  Value stored(Value value) {
    if (result_.steps.size() + 3 > Lowered::max_steps)
      fail(fmt::format("with its functions, this has more than the limit of {} steps", Lowered::max_steps));
    for (int i = 0; i < (value.is_vector ? 3 : 1); ++i)
      result_.steps.push_back(std::exchange(value.parts[i], step_name(result_.steps.size())));
    return value.is_vector ? value : Value::number(value.parts[0]);
  }

  Value until_separator(std::string_view& text, const Arguments& arguments) {
    constexpr int max_depth = 200;
    if (++depth_ > max_depth)
      fail(fmt::format(
          "brackets and functions nest deeper than the limit of {}; a function cannot call itself",
          max_depth));
    Value sum;
    while (!text.empty() && std::string_view(",)]").find(text[0]) == std::string_view::npos) {
      Value value = next(text, arguments);
      const auto part =
          text.size() > 1 && text[0] == '.' ? std::string_view("xyz").find(text[1]) : std::string_view::npos;
      if (part != std::string_view::npos && value.is_vector) {
        value = Value::number(value.parts[part]);
        text.remove_prefix(2);
      }
      sum += value;
    }
    --depth_;
    return sum;
  }

  /// From its opening bracket to its closing one.
  std::vector<Value> list(std::string_view& text, const Arguments& arguments) {
    const char closing = text[0] == '[' ? ']' : ')';
    std::vector<Value> values;
    do {
      text.remove_prefix(1);
      values.push_back(until_separator(text, arguments));
    } while (text.starts_with(','));
    if (!text.starts_with(closing)) fail("a closing bracket is missing");
    text.remove_prefix(1);
    if (values.size() == 1 && trim(values[0].parts[0]).empty()) values.clear();
    return values;
  }

  static Value bracketed(const std::string& name, const std::vector<Value>& values) {
    Value call = Value::number(name + '(');
    for (const Value& value : values) (call += Value::number(&value == values.data() ? "" : ",")) += value;
    return call += Value::number(")");
  }

  Value next(std::string_view& text, const Arguments& arguments) {
    const char first = text[0];
    if (first == '"' || first == '\'') return take(text, std::min(text.find(first, 1), text.size() - 1) + 1);
    if (first == '(') return bracketed("", list(text, arguments));
    if (first == '[') return vector_of(list(text, arguments));
    if (!continues_name(first)) return take(text, 1);
    const std::string name =
        take(text, std::ranges::find_if_not(text, continues_name) - text.begin()).parts[0];
    if (is_digit(first) || is_among(lower_case(name), {"and", "or"})) return Value::number(name);
    if (trim(text).starts_with('(')) {
      text.remove_prefix(text.find('('));
      return call(name, list(text, arguments));
    }
    if (const auto argument = arguments.find(name); argument != arguments.end()) return argument->second;
    const bool is_hidden = std::ranges::count(hidden_, name) > 0;
    if (is_hidden && open_calls_ == 0) return Value::number(name);
    if (!is_vector_(name)) return Value::number(is_hidden ? part_name(name, 0) : name);
    result_.is_as_typed = false;
    return {{part_name(name, 0), part_name(name, 1), part_name(name, 2)}, true};
  }

  Value vector_of(const std::vector<Value>& values) {
    result_.is_as_typed = false;
    if (values.size() != 3 || std::ranges::any_of(values, &Value::is_vector))
      fail("a vector is three numbers, as in [1, 2, 3]");
    return {{'(' + values[0].parts[0] + ')', '(' + values[1].parts[0] + ')', '(' + values[2].parts[0] + ')'},
            true};
  }

  Value call(const std::string& name, std::vector<Value> values) {
    const auto own = functions_.find(name);
    const std::string lower = lower_case(name);
    if (own == functions_.end() && !is_built_in_vector_function(lower)) {
      const Value plain = bracketed(name, values);
      return is_among(lower, {"random", "rand", "gauss"}) ? stored(plain) : plain;
    }
    result_.is_as_typed = false;
    const std::size_t wanted = own != functions_.end()             ? own->second.parameters.size()
                               : is_among(lower, {"dot", "cross"}) ? 2
                                                                   : 1;
    if (values.size() != wanted)
      fail(fmt::format("{} takes {} argument{}, not {}", quote(name), wanted, wanted == 1 ? "" : "s",
                       values.size()));
    for (Value& value : values) value = stored(value);
    if (own == functions_.end()) return stored(vector_function(lower, values));
    Arguments arguments;
    for (std::size_t i = 0; i < wanted; ++i) arguments[own->second.parameters[i]] = values[i];
    ++open_calls_;
    const Value result = whole(own->second.body, arguments);
    --open_calls_;
    return stored(result);
  }

  Value vector_function(const std::string& name, const std::vector<Value>& values) {
    if (!std::ranges::all_of(values, &Value::is_vector)) fail(quote(name) + " takes vectors");
    const char* body = name == "dot" ? "a.x * b.x + a.y * b.y + a.z * b.z"
                       : name == "cross"
                           ? "[a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x]"
                       : name == "length" ? "hypot(a.x, a.y, a.z)"
                                          : "a / length(a)";
    return whole(body, {{"a", values.front()}, {"b", values.back()}});
  }

  const NamedFunctions& functions_;
  const std::function<bool(std::string_view)>& is_vector_;
  std::span<const std::string_view> hidden_;
  Lowered result_;
  int open_calls_ = 0;
  int depth_ = 0;
};

}  // namespace

std::string step_name(std::size_t step) { return fmt::format("__{}", step); }
std::string part_name(std::string_view variable, int part) {
  return fmt::format("{}__{}", variable, "xyz"[part]);
}

bool is_built_in_vector_function(std::string_view name) {
  return is_among(name, {"dot", "cross", "length", "normalize"});
}

Lowered lower(std::string_view text, const NamedFunctions& functions,
              const std::function<bool(std::string_view)>& is_vector,
              std::span<const std::string_view> hidden) {
  // The parser has the better words for a plain expression that is too long or lacks a bracket.
  bool is_plain = text.size() > Expression::max_length;
  try {
    if (!is_plain) return Lowering(functions, is_vector, hidden).run(text);
  } catch (const ExpressionError& error) {
    is_plain = functions.empty() && text.find('[') == std::string_view::npos &&
               std::string_view(error.what()).find("bracket") != std::string_view::npos;
    if (!is_plain) throw;
  }
  return {{std::string(text)}};
}

}  // namespace raytrace
