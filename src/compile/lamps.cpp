// Suns and lamps: emitters for `recursive` and `path`, and centres for `classic`.
#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "steps.hpp"

namespace raytrace {
namespace {

constexpr double pi = glm::pi<double>();

constexpr double least_wide_angle = 5;

/// Up to this many emitters, each gets a shadow ray from every surface.
constexpr std::size_t few_emitters = 6;

double brightness(const Color& color) {
  return glm::dot(glm::dvec3(color), glm::dvec3(loaded(kernel::brightness_weights)));
}

class LampList {
 public:
  LampList(const Scene& scene, CompiledScene& compiled) : scene_(scene), compiled_(compiled) {}

  void add_sun(const Sun& sun) {
    if (sun.light <= 0) return;
    const double half_sine = std::sin(glm::radians(sun.angle / 4));
    suns_.push_back({stored(sun.direction), stored(sun.color * sun.light),
                     static_cast<float>(2 * half_sine * half_sine), sun.angle >= least_wide_angle});
    compiled_.data.lights.has_wide_sun |= suns_.back().is_wide;
    classic_.push_back({stored(sun.direction), stored(sun.color), sun.light, 0, true});
  }

  void add_point(const PointLamp& lamp, const Space& space) {
    const glm::vec3 position = space(lamp.position);
    const Color radiance = lamp.color * static_cast<float>(lamp.light * space.scale * space.scale);
    kernel::EmitterShapeRow<float> beam{{}, {}, stored(lamp.direction), 0, 0, -2, 1};
    if (lamp.angle < 360) {
      const double edge = std::cos(glm::radians(lamp.angle / 2));
      beam.cos_edge = static_cast<float>(edge);
      beam.sharpness = static_cast<float>(
          1 / std::max(std::cos(glm::radians(lamp.angle / 2 * (1 - lamp.blend))) - edge, 1e-7));
    }
    add({{stored(position), 0, stored(radiance), kernel::point_emitter}, beam, 0}, {position, position},
        4 * pi * brightness(radiance));
    classic_.push_back({stored(position), stored(lamp.color), lamp.light, 0, false, 0, beam.z, beam.cos_edge,
                        beam.sharpness});
  }

  /// Too large to sample: rays find it.
  void add_unbounded(const glm::dvec3& center, const Look& look) {
    if (!material(look).is_lamp()) return;
    compiled_.data.lights.need_finding = true;
    add_center(center, look);
  }

  void add_sphere(const Sphere& sphere, const Space& space) {
    if (!material(sphere.look).is_lamp()) return;
    const glm::dvec3 center = space(sphere.center);
    const double radius = sphere.radius * space.scale;
    const Color radiance = radiance_of(sphere.look);
    add({{stored(center), static_cast<float>(radius), stored(radiance), kernel::sphere_emitter}, {}, 0},
        {center - radius, center + radius}, 4 * pi * radius * radius * brightness(radiance));
    add_glint(center, radius, pi * radius * radius, sphere.look);
    add_center(center, sphere.look, radius * 1.001 + glm::length(center) * 4 * kernel::surface_margin);
    compiled_.data.lights.need_finding |= glm::length(center) < radius;
  }

  void add_quadric(const Shape& shape) {
    if (!material(shape.look).is_lamp()) return;
    const Placement& axes = shape.placement;
    const Bounds unit = bounds_of(shape.form);
    const double base = glm::length(glm::cross(axes[0], axes[1]));
    const double top = shape.top_radius;
    const double girth = std::sqrt(base);
    const double length = glm::length(axes[2]);
    if (shape.form == Shape::Form::ball) {
      add_surface(kernel::ball_emitter, axes, unit, 4 * pi / 3 * (base + 2 * girth * length), shape.look);
    } else {
      add_surface(kernel::disk_emitter, axes, bounds_of(Shape::Form::disk), pi * base, shape.look);
    }
    if (shape.form == Shape::Form::cone) {
      add_surface(kernel::cone_emitter, axes, unit,
                  pi * girth * (1 + top) * std::hypot(length, girth * (1 - top)), shape.look, top);
      add_surface(kernel::disk_emitter, {axes[0] * top, axes[1] * top, axes[2], axes[3] + axes[2]},
                  bounds_of(Shape::Form::disk), pi * base * top * top, shape.look);
    }
    add_center(place(axes, unit.center()), shape.look);
  }

  void add_triangles(const TrianglePart& part) {
    if (std::none_of(part.looks.begin(), part.looks.end(),
                     [&](const Look& look) { return material(look).is_lamp(); }))
      return;
    std::vector<Bounds> bounds(part.looks.size());
    // Boxes and quads are made of parallelograms, which sample as well as triangles and are half as many.
    const std::size_t step = part.is_paired ? 2 : 1;
    for (std::size_t i = 0; i < part.mesh->triangles.size(); i += step) {
      const Look& look = part.looks[part.part_of(i)];
      if (!material(look).is_lamp()) continue;
      const glm::dvec3 a = part.corner(i, 0);
      const glm::dvec3 u = glm::dvec3(part.corner(i, 1)) - a;
      const glm::dvec3 v = glm::dvec3(part.corner(i, 2)) - a;
      add_surface(part.is_paired ? kernel::quad_emitter : kernel::triangle_emitter, {u, v, glm::dvec3(0), a},
                  bounds_of(Shape::Form::quad), glm::length(glm::cross(u, v)) * static_cast<double>(step) / 2,
                  look);
      for (const glm::dvec3& corner : {a, a + u, a + v, part.is_paired ? a + u + v : a})
        bounds[part.part_of(i)].add(corner);
    }
    const bool is_lone = part.mesh->triangles.size() == 1;
    for (std::size_t i = 0; i < bounds.size(); ++i) {
      if (bounds[i].empty()) continue;
      add_center(is_lone ? glm::dvec3(part.corner(0, 0) + part.corner(0, 1) + part.corner(0, 2)) / 3.0
                         : bounds[i].center(),
                 part.looks[i]);
    }
  }

  void finish(int tree_width) {
    kernel::Lights& lights = compiled_.data.lights;
    Storage& storage = compiled_.storage;
    lights.has_unfindable = !suns_.empty() || !scene_.point_lamps.empty();
    lights.suns = storage.keep_list(std::move(suns_));
    if (is_classic()) {
      lights.classic = storage.keep_list(std::move(classic_));
      return;
    }
    BigVector<std::uint32_t> order(emitters_.size());
    std::iota(order.begin(), order.end(), 0);
    if (emitters_.size() > few_emitters) order = compile_light_tree(glows_, tree_width, compiled_);
    storage.fill(lights.emitters, order.size(), [&](std::size_t row) { return emitters_[order[row]].row; });
    storage.fill(lights.emitter_shapes, order.size(), [&](std::size_t row) {
      Emitter& emitter = emitters_[order[row]];
      if (emitter.object != 0) emitter.shape.lamp_area = areas_[emitter.object];
      return emitter.shape;
    });
    storage.fill(lights.areas, areas_.size(),
                 [&](std::size_t object) { return kernel::NumberRow<float>{areas_[object]}; });
  }

 private:
  struct Emitter {
    kernel::EmitterRow<float> row;
    kernel::EmitterShapeRow<float> shape;
    std::uint32_t object;  ///< zero if it needs no area
  };

  bool is_classic() const { return scene_.image.shading == Shading::classic; }
  const Material& material(const Look& look) const { return scene_.materials[look.material]; }
  Color radiance_of(const Look& look) const { return material(look).color * material(look).light; }

  void add(const Emitter& emitter, const Bounds& bounds, double power) {
    if (is_classic() || !(power > 0)) return;
    emitters_.push_back(emitter);
    glows_.push_back({bounds.low, bounds.high, power, loaded(emitter.shape.z),
                      emitter.row.form == kernel::point_emitter ? emitter.shape.cos_edge : -2});
  }

  void add_surface(kernel::EmitterForm form, const Placement& axes, const Bounds& unit, double area,
                   const Look& look, double top_radius = 0) {
    const Bounds bounds = Extent::of(unit, axes).bounds();
    const double radius = glm::length(bounds.half());
    const Color radiance = radiance_of(look);
    add({{stored(axes[3]), static_cast<float>(radius), stored(radiance), form},
         {stored(axes[0]), stored(axes[1]), stored(axes[2]), static_cast<float>(top_radius), 0, 0, 0},
         look.object},
        bounds, area * brightness(radiance));
    add_glint(bounds.center(), radius, area / 4, look);
    areas_.resize(scene_.object_count + 1);
    areas_[look.object] += static_cast<float>(area);
    compiled_.data.lights.need_finding = true;
  }

  void add_glint(const glm::vec3& center, double radius, double area, const Look& look) {
    if (material(look).hidden || scene_.image.samples) return;
    compiled_.glints.push_back({center, static_cast<float>(radius), static_cast<float>(area),
                                static_cast<float>(brightness(radiance_of(look)))});
  }

  void add_center(const glm::dvec3& center, const Look& look, double radius = 0) {
    if (!is_classic()) return;
    classic_.push_back({stored(center), stored(material(look).color), material(look).light,
                        static_cast<std::int32_t>(look.object), false, static_cast<float>(radius)});
  }

  const Scene& scene_;
  CompiledScene& compiled_;
  std::vector<kernel::SunData> suns_;
  std::vector<kernel::ClassicLamp> classic_;
  std::vector<Emitter> emitters_;
  std::vector<Glow> glows_;
  std::vector<float> areas_;
};

}  // namespace

void compile_lamps(const Scene& scene, const Parts& world, const std::vector<Sphere>& giants, int tree_width,
                   CompiledScene& compiled) {
  LampList list(scene, compiled);
  for (const Sun& sun : scene.suns) list.add_sun(sun);
  for (const PointLamp& lamp : scene.point_lamps) list.add_point(lamp, world.space);
  if (compiled.has_lamps) {
    for (const Plane& plane : scene.planes) list.add_unbounded(world.space(plane.point), plane.look);
    for (const Sphere& giant : giants) list.add_unbounded(world.space(giant.center), giant.look);
    for (const Sphere& sphere : world.spheres) list.add_sphere(sphere, world.space);
    for (const Shape& shape : world.quadrics) list.add_quadric(shape);
    for (const TrianglePart& part : world.triangles) list.add_triangles(part);
  }
  list.finish(tree_width);
}

}  // namespace raytrace
