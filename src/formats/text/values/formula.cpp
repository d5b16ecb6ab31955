#include "formula.hpp"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <set>

namespace raytrace::language {

struct Formula::Shared {
  struct Worker {
    std::array<double, max_parameters> arguments{};
    std::set<std::string, std::less<>> names;  ///< that it reads
    std::optional<Calculation> calculation;
  };

  /// `other` is asked for any name that is not known yet.
  void compile(Worker& worker, const Expression::Lookup& other) {
    worker.calculation.emplace(lowered, [&](std::string_view wanted) -> const double* {
      worker.names.emplace(wanted);
      const auto parameter = std::ranges::find(parameters, wanted);
      if (parameter != parameters.end()) return &worker.arguments[parameter - parameters.begin()];
      const auto constant = constants.find(wanted);
      return constant != constants.end() ? &constant->second : other(wanted);
    });
  }

  std::string name;
  std::vector<std::string_view> parameters;
  Lowered lowered;
  std::map<std::string, double, std::less<>> constants;
  tbb::enumerable_thread_specific<Worker> workers;
};

Formula::Formula(Statement& s, Variables& variables, std::vector<std::string_view> parameters)
    : shared_(std::make_shared<Shared>()) {
  if (!s.at_text()) s.fail_name(quote(s.name()) + " needs a formula in double quotes");
  const std::string text(s.text("a formula"));
  shared_->name = s.name();
  shared_->parameters = std::move(parameters);
  try {
    shared_->lowered = variables.lowered(text, shared_->parameters);
    shared_->compile(shared_->workers.local(), [&](std::string_view name) -> const double* {
      const auto [variable, place] = variables.place_of(name);
      if (variable != nullptr && variable->text && place == &variable->number)
        throw ExpressionError(quote(name) + " holds text, which is not a number", 0);
      return variable == nullptr ? nullptr : &(shared_->constants[std::string(name)] = *place);
    });
  } catch (const ExpressionError& error) {
    throw Fault{s.value_offset() + 1 + std::min(error.offset, s.value_text().size() - 2),
                variables.explained(error).what()};
  }
}

bool Formula::is_vector() const { return shared_->lowered.is_vector; }

bool Formula::reads(std::string_view parameter) const {
  return std::any_of(shared_->workers.begin(), shared_->workers.end(),
                     [&](const auto& worker) { return worker.names.contains(parameter); });
}

glm::dvec3 Formula::operator()(std::initializer_list<double> arguments, bool may_be_infinite) const {
  Shared::Worker& worker = shared_->workers.local();
  if (!worker.calculation) shared_->compile(worker, [](std::string_view /*name*/) { return nullptr; });
  std::ranges::copy(arguments, worker.arguments.begin());
  const glm::dvec3 result = worker.calculation->evaluate();
  const double most = may_be_infinite ? std::numeric_limits<double>::infinity() : coordinates.high;
  if (glm::all(glm::lessThanEqual(glm::abs(result), glm::dvec3(most)))) return result;
  std::string place;
  for (std::size_t i = 0; i < shared_->parameters.size(); ++i) {
    if (!std::isnan(worker.arguments[i]))
      place += fmt::format("{}{} = {:.4g}", i == 0 ? "" : ", ", shared_->parameters[i], worker.arguments[i]);
  }
  throw Error(fmt::format("{} is {} at {}", quote(shared_->name),
                          glm::any(glm::isnan(result)) ? "not a number" : "infinite or too large", place));
}

}  // namespace raytrace::language
