#include "particles.hpp"

#include <fmt/ranges.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/text.hpp"
#include "formats/input/words.hpp"
#include "formats/particles/drawing/draw.hpp"
#include "formats/particles/drawing/paint.hpp"
#include "formats/particles/readers/trajectory.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {

using namespace particles;

namespace {

bool is_spread(const Range& range) { return range.low < range.high; }

Request request_for(const ParticleStyle& style) {
  const auto is_type = [](const auto& entry) { return parse_number(entry.first).has_value(); };
  Renaming elements;
  for (const auto& [type, symbol] : style.elements) {
    const Element element = element_with_symbol(symbol);
    if (element == 0) throw Error(quote(symbol) + " is not the symbol of an element");
    elements.pairs.emplace_back(label_value(type), word_value(symbol_of(element)));
  }
  return {.color_by = style.color_by,
          .radius_by = style.radius_by,
          .filter = style.filter,
          .variables = style.variables,
          .file_radii = !style.radius,
          .file_colors = !style.keep_color && style.colors.empty(),
          .maps_colors = style.range || !style.color_map.empty(),
          .by_type = !style.elements.empty() || std::ranges::any_of(style.radii, is_type) ||
                     (style.color_by.empty() && std::ranges::any_of(style.colors, is_type)),
          .sites = style.cartoon != false || style.surface.value_or(style.material.opacity < 1) ||
                   !style.seeds.empty(),
          .seeds = style.seeds,
          .arrows = style.arrows,
          .elements = elements};
}

}  // namespace

struct ParticleFile::State {
  State(const std::filesystem::path& path, Reader reader) : name(path), trajectory(path, std::move(reader)) {}

  /// One thread reads at a time, with the help of the others. While it waits for them it must not take up
  /// another frame's work, which would wait for the lock that it holds.
  template <class Work>
  void alone(const Work& work) {
    const std::lock_guard lock(mutex);
    tbb::this_task_arena::isolate(work);
  }

  Frame read(std::int64_t index, const Request& request) {
    if (index >= 0) {
      if (auto frame = trajectory.read(index, request)) return std::move(*frame);
    }
    if (trajectory.frame_count() == 1) return *trajectory.read(0, request);
    if (index < 0) throw Error(fmt::format("'{}' has no frame {}; frames count from 0", name, index));
    const std::size_t count = *trajectory.frame_count();
    // The same words for every frame past the end, so that a film shows them once.
    throw Error(
        fmt::format("'{}' has no frame after {}; its {} frames count from 0", name, count - 1, count));
  }

  /// Simulations often start with no particles, or with zero for every speed or force. The facts then come
  /// from the first frame that has any, among the first few. Only a file can be read through for the whole
  /// range.
  void look_further(Survey& survey, bool needs_range, const Request& request, const ParticleStyle& style) {
    constexpr std::size_t few = 10;
    std::error_code unknown;
    const bool wants_all = style.whole_range && std::filesystem::is_regular_file(name, unknown);
    for (std::size_t index = 1; index < few || (wants_all && needs_range); ++index) {
      if (survey.count > 0 && (!needs_range || (!wants_all && is_spread(survey.shades)))) return;
      std::optional<Frame> frame;
      try {
        frame = trajectory.read(index, request);
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is reported when that frame is drawn
      }
      if (!frame) return;
      if (survey.count == 0) {
        survey = survey_frame(*frame);
        needs_range = !style.range && uses_color_map(*frame, survey, style);
      }
      const Range range = range_of(frame->shades);
      survey.shades = {std::min(survey.shades.low, range.low), std::max(survey.shades.high, range.high)};
    }
  }

  /// If it has to read the first frame for this, it leaves that in `first`.
  const Survey& survey_for(const ParticleStyle& style, std::optional<Frame>* first) {
    Request request = request_for(style);
    const std::string key =
        fmt::format("{}\n{}\n{}\n{}", request.color_by, request.arrows, style.elements,
                    std::array{request.file_colors, request.maps_colors, request.by_type,
                               style.range.has_value(), style.colors.empty(), style.whole_range});
    if (const auto known = surveys.find(key); known != surveys.end()) return known->second;
    if (first == nullptr) request.filter = request.radius_by = request.seeds = "";
    std::optional frame = read(0, request);
    Survey survey = survey_frame(*frame);
    const bool needs_range = !style.range && uses_color_map(*frame, survey, style);
    if (first != nullptr) first->swap(frame);
    frame.reset();
    look_further(survey, needs_range, request, style);
    return surveys.emplace(key, std::move(survey)).first->second;
  }

  std::string name;
  std::mutex mutex;
  Trajectory trajectory;
  std::map<std::string, Survey> surveys;
};

bool is_particle_file(const std::filesystem::path& path) { return name_tells_format(path); }

ParticleFile::ParticleFile(const std::filesystem::path& path, std::string_view format,
                           const std::string& columns, const std::filesystem::path& topology)
    : state_(std::make_unique<State>(path, reader_for(path, format, columns, topology))) {}

ParticleFile::~ParticleFile() = default;

Drawn ParticleFile::add_frame(std::int64_t frame, const ParticleStyle& style, Scene& scene, Group& group,
                              const ParticleFile* first) const {
  std::optional<Frame> particles;
  const Survey* inherited = nullptr;
  if (first != nullptr && first != this) {
    first->state_->alone([&] { inherited = &first->state_->survey_for(style, nullptr); });
  }
  const Survey* survey = inherited;
  state_->alone([&] {
    if (survey == nullptr || survey->count == 0)
      survey = &state_->survey_for(style, frame == 0 ? &particles : nullptr);
    if (!particles) particles = state_->read(frame, request_for(style));
  });
  if (inherited != nullptr && !style.range && !is_spread(inherited->shades) &&
      uses_color_map(*particles, *survey, style) && is_spread(range_of(particles->shades))) {
    throw Error(
        fmt::format("'{}' does not vary in the first file, '{}', so give 'range' to hold the colours still",
                    style.color_by, first->state_->name));
  }
  const std::size_t count = particles->spheres.size();
  Drawn drawn = draw_frame(std::move(*particles), *survey, style, scene, group);
  drawn.count = count;
  return drawn;
}

std::size_t ParticleFile::frame_count() const {
  std::size_t count = 0;
  state_->alone([&] {
    Request request;
    request.file_radii = request.file_colors = false;
    count = state_->surveys.empty() ? 0 : 1;
    while (state_->trajectory.read(count, request)) ++count;
  });
  return count;
}

void ParticleFile::aim(Camera& camera, const std::optional<glm::dvec3>& along) const {
  state_->alone([&] {
    // The shape of the frame is the same in every survey.
    const auto& surveys = state_->surveys;
    const Survey& survey = surveys.empty() ? state_->survey_for({}, nullptr) : surveys.begin()->second;
    along ? aim_along(survey, *along, camera) : aim_camera(survey, camera);
  });
}

}  // namespace raytrace
