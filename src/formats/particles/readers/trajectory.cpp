#include "trajectory.hpp"

#include <algorithm>

namespace raytrace::particles {
namespace {

constexpr std::size_t most_inputs = 16;

}  // namespace

Trajectory::Trajectory(std::filesystem::path path, Reader reader)
    : path_(std::move(path)), reader_(std::move(reader)) {
  inputs_.push_back(std::make_unique<Input>(path_));
}

Input& Trajectory::input_at(Input::Position position) {
  const auto distance = [&](const auto& input) { return position.offset - input->position().offset; };
  const auto nearest = std::ranges::min_element(inputs_, {}, distance);  // those ahead wrap round to huge
  std::error_code unknown;
  if (nearest != inputs_.end() && ((*nearest)->size() || (*nearest)->position().offset <= position.offset ||
                                   !std::filesystem::is_regular_file(path_, unknown))) {
    std::rotate(nearest, nearest + 1, inputs_.end());
  } else {
    if (inputs_.size() == most_inputs) inputs_.erase(inputs_.begin());
    inputs_.push_back(std::make_unique<Input>(path_));
  }
  inputs_.back()->seek(position);
  return *inputs_.back();
}

void Trajectory::pass(std::size_t index, Collector* collector) {
  Input& input = input_at(starts_[index]);
  const bool has_more = reader_(input, collector);
  if (index + 1 < starts_.size() || found_all_) return;
  if (has_more) starts_.push_back(input.position());
  found_all_ = !has_more;
}

std::optional<Frame> Trajectory::read(std::size_t index, Request request) {
  while (starts_.size() <= index && !found_all_) pass(starts_.size() - 1, nullptr);
  if (starts_.size() <= index) return std::nullopt;
  Collector collector(request);
  pass(index, &collector);
  Frame frame = collector.finish();
  if (frame.layout.organic_labels.empty() || !collector.has_used_elements()) return frame;
  // Only the whole frame shows what its labels mean, which was too late for the formulas.
  request.organic_labels = std::move(frame.layout.organic_labels);
  frame = {};
  Collector informed(std::move(request));
  pass(index, &informed);
  return informed.finish();
}

std::optional<std::size_t> Trajectory::frame_count() const {
  return found_all_ ? std::optional(starts_.size()) : std::nullopt;
}

}  // namespace raytrace::particles
