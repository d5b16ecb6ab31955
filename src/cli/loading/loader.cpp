#include "loader.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/hash.hpp"
#include "cli/system/descriptor.hpp"
#include "raytrace/base/error.hpp"
#include "raytrace/image/exposure.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace::cli {
namespace {

constexpr std::size_t max_piped_bytes = std::size_t{1} << 30;

/// A pipe can be read only once, and frames, framing and fingerprints each need the text.
BigVector<char> read_pipe(const std::string& name) {
  Descriptor pipe(name == standard_stream ? ::dup(STDIN_FILENO) : ::open(name.c_str(), O_RDONLY), name);
  BigVector<char> text(std::size_t{1} << 16);
  std::size_t size = 0;
  while (const std::size_t count = pipe.read(std::span(text).subspan(size))) {
    size += count;
    if (size == max_piped_bytes) {
      throw Error(
          fmt::format("'{}' reached the limit of 1 GiB for a scene in a pipe; save it as a file", name));
    }
    if (size == text.size()) text.resize(2 * size);
  }
  text.resize(size);
  return text;
}

void override_settings(ImageSettings& image, const Options& options) {
  if (options.shading) image.shading = *options.shading;
  if (options.depth) image.depth = options.depth;
  if (options.samples || options.noise || options.seconds) image.samples = options.samples;
}

/// Meters a small picture, whose samples depend on no option but the shading and the depth.
float measure_exposure(Scene scene, const Options& options, RenderCache& cache) {
  constexpr double side = 96;
  ImageSettings& image = scene.image;
  const double scale = side / std::max(image.width, image.height);
  image.width = std::max(1, static_cast<int>(std::lround(image.width * scale)));
  image.height = std::max(1, static_cast<int>(std::lround(image.height * scale)));
  image.samples = 16;
  Render render(std::move(scene),
                {.background = true, .instruction_set = options.instruction_set, .cache = &cache});
  render.run();
  return automatic_exposure(render.film());
}

}  // namespace

Loader::Loader(const Options& options, Listener listener)
    : options_(options), listener_(std::move(listener)) {}

const Loader::Piped* Loader::piped_text(std::size_t scene) {
  if (const auto held = piped_.find(scene); held != piped_.end()) return &held->second;
  const std::string& name = options_.inputs[scene];
  // A pipe that is named like a mesh or a molecule is left to that format's reader.
  const auto extension = std::filesystem::path(name).extension();
  const bool is_text = extension.empty() || extension == ".txt";
  if (name != standard_stream && (!is_text || stamp_of(name).kind != FileStamp::Kind::other)) return nullptr;

  Piped piped{read_pipe(name)};
  Hash hash;
  hash.add_bytes(piped.text);
  piped.hash = hash.value();
  return &(piped_[scene] = std::move(piped));
}

std::string_view Loader::held_text(std::size_t scene) const {
  const auto held = piped_.find(scene);
  if (held == piped_.end()) return {};
  return {held->second.text.data(), held->second.text.size()};
}

void Loader::read_into(Loaded& loaded, std::size_t scene, LoadOptions settings) {
  if (options_.turntable) settings.time = settings.frame = 0;  // only the camera moves
  settings.is_still = !options_.frames || options_.turntable;
  settings.statements = options_.statements;
  settings.viewpoint = options_.viewpoint;
  if (options_.size) settings.size = {options_.size->width, options_.size->height};
  const std::string& name = options_.inputs[scene];
  const Piped* piped = piped_text(scene);
  const auto start = std::chrono::system_clock::now();
  std::exception_ptr failure;
  try {
    loaded.scene = piped ? load_scene_text(held_text(scene), name == standard_stream ? "<stdin>" : name,
                                           settings, assets_, loaded.report)
                         : load_scene(name, settings, assets_, loaded.report);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  loaded.sources = Sources(loaded.report.files, start);
  used_definitions_.merge(loaded.report.used_definitions);
  listener_(scene, loaded.sources);
  if (failure) std::rethrow_exception(failure);
  if (piped) loaded.piped_hash = piped->hash;
}

Loaded Loader::read(std::size_t scene, int frame, double time) {
  const bool is_first = !options_.frames || frame == options_.frames->first;
  LoadOptions settings{options_.definitions, frame, time, options_.check && is_first};
  if (anchor_ && anchor_->scene == scene) settings.first_of_series = anchor_->particle_series;
  Loaded loaded;
  read_into(loaded, scene, settings);
  override_settings(loaded.scene.image, options_);
  return loaded;
}

bool Loader::list_files(const Job& job) {
  Loaded loaded;
  try {
    read_into(
        loaded, job.scene,
        {.definitions = options_.definitions, .frame = job.frame, .time = job.time, .skip_particles = true});
  } catch (const InputError&) {
    return true;  // it is reported when its turn comes
  }
  return loaded.report.is_animated;
}

Framing Loader::framing_for(std::size_t scene, Loaded& first) {
  const bool may_turn = first.report.is_animated || options_.turntable;
  // A trajectory keeps to its cell, and is slow to look through.
  if (!options_.frames || options_.turntable || !first.report.is_animated || first.report.particles ||
      !needs_framing(first.scene.camera))
    return {first.scene, may_turn};
  constexpr std::size_t most_looks = 16;
  const std::size_t last = options_.frames->count() - 1;
  const std::size_t looks = std::min(last, most_looks);
  Journey journey(first.scene);
  for (std::size_t look = 1; look <= looks; ++look) {
    const std::size_t step = last * look / looks;
    try {
      journey.add(read(scene, options_.frames->first + static_cast<int>(step),
                       static_cast<double>(step) / static_cast<double>(last))
                      .scene);
    } catch (const InputError&) {  // it is reported when its turn comes
    }
  }
  return journey.framing();
}

Loader::Anchor Loader::anchor_for(std::size_t scene) {
  Loaded first;
  try {
    first = read(scene, 0, 0);
  } catch (const InputError&) {
    // A film whose files are numbered from 1 has no frame 0.
    if (!options_.frames || options_.frames->first == 0) throw;
    first = read(scene, options_.frames->first, 0);
  }
  Anchor anchor{scene, framing_for(scene, first), first.report.particle_series};
  if (options_.automatic_exposure)
    anchor.exposure = measure_exposure(std::move(first.scene), options_, cache_);
  return anchor;
}

Loaded Loader::load(const Job& job) {
  if (anchor_ && anchor_->scene != job.scene) anchor_.reset();
  if (!anchor_ && options_.automatic_exposure) anchor_ = anchor_for(job.scene);

  Loaded loaded = read(job.scene, job.frame, job.time);
  const bool is_framed = needs_framing(loaded.scene.camera);
  // A still of a turntable is framed as its film is.
  if (options_.frames ? is_framed || !loaded.report.particle_series.empty() : loaded.report.is_animated) {
    if (!anchor_ && job.frame == 0)
      anchor_ = {job.scene, framing_for(job.scene, loaded), loaded.report.particle_series};
    if (!anchor_) {
      loaded = {};  // one scene in memory at a time
      anchor_ = anchor_for(job.scene);
      loaded = read(job.scene, job.frame, job.time);
    }
    if (is_framed) anchor_->framing.apply_to(loaded.scene.camera);
  }
  if (options_.turntable) orbit(loaded.scene.camera, static_cast<double>(job.frame) / *options_.turntable);
  loaded.exposure = options_.automatic_exposure ? anchor_->exposure : options_.exposure.value_or(0);
  if (options_.inputs.size() > 1 || options_.frames || options_.watch || options_.automatic_exposure)
    loaded.cache = &cache_;
  return loaded;
}

std::optional<std::string> Loader::unused_definition() const {
  for (const auto& definition : options_.definitions) {
    if (!used_definitions_.contains(definition.name)) return definition.name;
  }
  return std::nullopt;
}

}  // namespace raytrace::cli
