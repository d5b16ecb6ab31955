// The plain description of a picture. Readers validate it; the renderer trusts it.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "raytrace/scene/material.hpp"
#include "raytrace/scene/shapes.hpp"

namespace raytrace {

enum class Shading : std::uint8_t { recursive, path, classic };

/// In the order of `Shading`.
constexpr std::array<std::string_view, 3> shading_names{"recursive", "path", "classic"};

struct ImageSettings {
  static constexpr int max_side = 65'535;
  static constexpr std::int64_t max_pixels = std::int64_t{1} << 28;
  static constexpr int max_samples = 1 << 20;
  static constexpr int max_depth = 1000;

  int width = 1280;
  int height = 720;
  std::optional<int> samples;  ///< adaptive if unset
  std::optional<int> depth;    ///< 12 if unset, or 64 in `path`
  Shading shading = Shading::recursive;
};

/// What is left unset here, `frame_subject` chooses.
struct Camera {
  std::optional<glm::dvec3> from;
  std::optional<glm::dvec3> at;
  std::optional<glm::dvec3> direction;  ///< from the subject toward the camera; only without `from`
  glm::dvec3 up{0, 1, 0};               ///< may be parallel to the view
  double fov = 40;                      ///< vertical, in degrees
  bool orthographic = false;
  std::optional<double> ortho_height;
  double aperture = 0;          ///< the lens's diameter in scene units
  std::optional<double> focus;  ///< distance of the sharp plane; that of `at` if unset
};

/// The radiance of rays that leave the scene: a gradient along `up`, times the map if there is one.
struct Sky {
  Color zenith{0};
  Color horizon{0};
  Color nadir{0};
  std::shared_ptr<const Bitmap> map;  ///< equirectangular, with its middle toward -z
  double rotation = 0;                ///< of the map, in degrees, anticlockwise seen from +y
  glm::dvec3 up{0, 1, 0};             ///< of the gradient, unit length
  /// If set, metal and glass reflect the cards and softboxes of a studio whose camera looks this way.
  std::optional<glm::dvec3> studio_heading = {};
};

struct Sun {
  glm::dvec3 direction{0, 1, 0};  ///< toward the sun, unit length
  Color color{1};
  float light = 1;
  double angle = 0.53;  ///< diameter in degrees, below 180
};

/// A lamp with no size. A white surface that faces it at distance d shows `light` / d².
struct PointLamp {
  glm::dvec3 position{0};
  Color color{1};
  float light = 1;
  glm::dvec3 direction{0, -1, 0};  ///< of a spot's beam, unit length
  double angle = 360;              ///< the beam's whole width in degrees
  double blend = 0;                ///< the outer share of the beam's angle over which it fades
};

/// A flat shape that is drawn over the picture. Lengths are in heights of the picture, and y runs upward.
struct Mark {
  /// How the outlines follow `arm`, as the camera sees that.
  enum class Grip : std::uint8_t {
    shifted,    ///< to its tip
    stretched,  ///< a step in x goes all along it, and one in y across
    measured,   ///< a step in x is as long as the arm would look, in scene units, where the camera is aimed
  };

  std::vector<std::vector<glm::dvec2>> outlines;  ///< holes run the other way round
  std::optional<Color> color = {};       ///< or else black or white, to stand out, with a rim of the other
  glm::dvec2 anchor{0};                  ///< from 0 to 1 across the picture
  std::optional<glm::dvec3> point = {};  ///< of the scene, in place of `anchor`
  glm::dvec2 offset{0};
  glm::dvec3 arm{0};
  Grip grip = Grip::shifted;
};

struct Scene {
  ImageSettings image;
  Camera camera;
  std::optional<Sky> sky;
  std::optional<Color> backdrop;  ///< shown in place of the sky, directly and through glass; lights nothing
  std::vector<Sun> suns;
  std::vector<PointLamp> point_lamps;
  bool wants_studio = false;  ///< though some of its shapes are lamps

  std::vector<Material> materials;
  std::vector<Texture> textures;

  Group world;
  std::vector<Plane> planes;
  std::vector<Group> groups;       ///< drawn only through instances
  std::uint32_t object_count = 0;  ///< the highest `Look::object`

  std::vector<Mark> marks;  ///< later ones lie on top
};

}  // namespace raytrace
