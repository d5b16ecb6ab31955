#pragma once

#include <glm/geometric.hpp>
#include <random>
#include <string>

#include "formats/particles/particles.hpp"
#include "raytrace/base/error.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace raytrace::testing {

/// Spheres alone.
inline ParticleStyle plain_style() {
  ParticleStyle style;
  style.bonds = false;
  style.cell = style.periodic = style.cartoon = style.isosurface = false;
  return style;
}

inline Scene draw(const ParticleFile& file, const ParticleStyle& style = plain_style(), int frame = 0) {
  Scene scene;
  file.add_frame(frame, style, scene, scene.world);
  return scene;
}

inline Scene draw(const std::string& name, const std::string& text,
                  const ParticleStyle& style = plain_style(), int frame = 0) {
  const ScratchFolder folder;
  return draw(ParticleFile(folder.write(name, text)), style, frame);
}

/// "LINE:COLUMN: MESSAGE" for a fault in the file, the message for another, or "no error".
inline std::string error_of(const std::string& name, const std::string& text,
                            const ParticleStyle& style = plain_style(), int frame = 0) {
  try {
    draw(name, text, style, frame);
  } catch (const InputError& error) {
    const Diagnostic& fault = error.diagnostics().front();
    return std::to_string(fault.line) + ":" + std::to_string(fault.column) + ": " + fault.message;
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

/// Puts two of the bytes in random places, and may cut the text short.
inline std::string damage(std::string text, std::string_view bytes, bool is_cut, std::mt19937& random) {
  for (int i = 0; i < 2; ++i) text[random() % text.size()] = bytes[random() % bytes.size()];
  if (is_cut) text.resize(random() % text.size());
  return text;
}

inline Color color_of(const Scene& scene, std::size_t sphere) {
  return scene.materials.at(scene.world.spheres.at(sphere).look.material).color;
}

inline bool is_at(const Scene& scene, std::size_t sphere, const glm::dvec3& place) {
  return glm::distance(scene.world.spheres.at(sphere).center, place) < 1e-9;
}

}  // namespace raytrace::testing

#define CHECK_STARTS(text, start) CHECK((text).substr(0, std::string(start).size()) == (start))
