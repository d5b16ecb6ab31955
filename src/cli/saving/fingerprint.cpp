#include "fingerprint.hpp"

#include <map>

#include "base/hash.hpp"

namespace raytrace::cli {
namespace {

/// Names what scenes look like. Change it only if a scene comes to give another picture, beyond its noise:
/// stored checkpoints then start afresh, and stored parts no longer merge with new ones.
constexpr std::string_view picture_revision = "0.1.0";
/// Stands for the default noise, whatever that is in this release.
constexpr float unset_noise = 0.006F;

/// The camera may come from frame 0, whose files this frame need not name.
void add_camera(Hash& hash, const Camera& camera) {
  for (const auto& point : {camera.from, camera.at}) {
    if (point) hash.add(point->x, point->y, point->z);
  }
  hash.add(camera.ortho_height.value_or(0));
}

std::uint64_t hash_settings(const Options& options, const Job& job, const Loaded& loaded, float exposure) {
  Hash hash;
  hash.add_text(picture_revision);
  hash.add(loaded.piped_hash, job.frame, job.time);
  std::map<std::string_view, std::string_view> definitions;
  for (const auto& [name, value] : options.definitions) definitions[name] = value;
  for (const auto& [name, value] : definitions) {
    hash.add_text(name);
    hash.add_text(value);
  }
  for (const std::string& statement : options.statements) hash.add_text(statement);
  if (const auto& up = options.viewpoint.up) hash.add(up->x, up->y, up->z);
  if (options.viewpoint.orthographic) hash.add_text("ortho");
  const ImageSettings& image = loaded.scene.image;
  hash.add(image.width, image.height, image.samples.value_or(0), image.depth.value_or(-1), image.shading);
  add_camera(hash, loaded.scene.camera);
  const float noise = options.noise.value_or(options.seconds ? 0 : unset_noise);
  hash.add(options.seed, noise, exposure, options.alpha, options.wants_guides());
  hash.add_text(options.instruction_set);
  return hash.value();
}

}  // namespace

Fingerprint::Fingerprint(const Options& options, const Job& job, const Loaded& loaded, float exposure)
    : settings_(hash_settings(options, job, loaded, exposure)), sources_(loaded.sources) {}

std::optional<std::uint64_t> Fingerprint::value() {
  if (value_) return value_;
  if (const auto files = sources_.digest()) {
    Hash hash;
    hash.add(settings_, *files);
    value_ = hash.value();
  }
  return value_;
}

}  // namespace raytrace::cli
