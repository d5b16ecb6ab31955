// The picture and the camera. A later statement changes only the values that it names.
#include "statements.hpp"

namespace raytrace::language {
namespace {

Shading read_shading(Statement& s) {
  const std::string_view word = s.word("recursive, path or classic");
  for (const auto& name : shading_names) {
    if (same_word(word, name)) return static_cast<Shading>(&name - shading_names.data());
  }
  s.fail_value("'shading' is recursive, path or classic, not " + quote(word) +
               did_you_mean(word, shading_names));
}

void read_size(Statement& s, ImageSettings& image) {
  image.width = s.whole_number(1, ImageSettings::max_side);
  image.height = s.whole_number(1, ImageSettings::max_side);
  if (std::int64_t{image.width} * image.height > ImageSettings::max_pixels) {
    s.fail_name("this size is more than the limit of " + std::to_string(ImageSettings::max_pixels) +
                " pixels");
  }
}

}  // namespace

void read_image(Statement& s, Context& context) {
  ImageSettings& image = context.builder.scene.image;
  while (s.next_name()) {
    if (s.is("size")) read_size(s, image);
    if (s.is("samples")) image.samples = s.whole_number(1, ImageSettings::max_samples);
    if (s.is("depth")) image.depth = s.whole_number(0, ImageSettings::max_depth);
    if (s.is("shading")) image.shading = read_shading(s);
  }
}

void read_camera(Statement& s, Context& context) {
  context.builder.require_world(s);
  const Transform& transform = context.builder.transform();
  Camera camera = context.builder.scene.camera;
  std::optional<glm::dvec3> from, direction;
  std::optional<double> fov;
  bool ortho = false;
  while (s.next_name()) {
    if (s.is("from")) from = transform.point(s.position());
    if (s.is("at")) camera.at = transform.point(s.position());
    if (s.is("direction")) {
      direction = transform.direction(s.direction());
    }
    if (s.is("up")) camera.up = transform.direction(s.direction());
    if (s.is("fov")) fov = s.number({1e-9, 179.999, "above 0 and below 180"});
    if (s.is("aperture")) camera.aperture = s.number(lengths_or_zero) * transform.mean_scale();
    if (s.is("focus")) camera.focus = s.number(lengths) * transform.mean_scale();
    if (s.is("ortho")) {
      ortho = true;
      camera.ortho_height.reset();
      if (s.at_number()) camera.ortho_height = s.number(lengths) * transform.mean_scale();
    }
  }
  if (from && direction) s.fail("give 'from', or 'direction' for automatic framing, but not both");
  if (from || direction) {
    camera.from = from;
    camera.direction = direction;
  }
  if (fov || ortho) camera.orthographic = ortho;
  camera.fov = fov.value_or(camera.fov);
  if (camera.from && camera.from == camera.at) s.fail("'from' and 'at' must differ");
  check_position(camera.from.value_or(glm::dvec3(0)), s);
  check_position(camera.at.value_or(glm::dvec3(0)), s);
  context.builder.scene.camera = camera;
}

}  // namespace raytrace::language
