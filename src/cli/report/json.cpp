#include "json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace raytrace::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 5> status_names{"stopped", "written", "checked", "skipped", "failed"};

double to_four_places(double value) { return std::round(value * 1e4) / 1e4; }

void add_contents(Json& line, const Contents& contents) {
  line["shading"] = shading_names[static_cast<int>(contents.image.shading)];
  line["counts"] = Json::object();
  for (const Count& count : contents.counts) line["counts"][std::string(count.plural)] = count.number;
  if (const auto& range = contents.color_range) line["range"] = {range->x, range->y};
  line["files"] = Json::array();
  for (const auto& file : contents.files) line["files"].push_back(file.string());
}

}  // namespace

std::string json_line(const Options& options, const Job& job, const Outcome& outcome,
                      const Contents* contents) {
  Json line;
  if (!options.merge) {
    line["scene"] = options.inputs[job.scene];
    line["frame"] = job.frame;
  }
  line["status"] = status_names[static_cast<int>(outcome.status)];
  for (const Target& target : job.targets) {
    if (target.pass == Pass::picture) {
      line["output"] = target.name;
    } else {
      line["passes"].push_back(
          {{"name", pass_names[static_cast<int>(target.pass)]}, {"output", target.name}});
    }
  }
  if (outcome.status == Outcome::Status::failed) {
    line["error"] = outcome.failure.message;
  } else if (outcome.status != Outcome::Status::skipped) {
    line["width"] = outcome.size.width;
    line["height"] = outcome.size.height;
    if (outcome.costs.pixels > 0) line["samples"] = to_four_places(outcome.costs.mean_samples());
    line["seconds"] = to_four_places(outcome.costs.total_seconds());
  }
  if (!outcome.warnings.empty()) line["warnings"] = outcome.warnings;
  if (contents) add_contents(line, *contents);
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace raytrace::cli
