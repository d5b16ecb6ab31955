// The side from which a frame shows best.
#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "raytrace/base/error.hpp"
#include "survey.hpp"

namespace raytrace::particles {
namespace {

double trace(const glm::dmat3& matrix) { return matrix[0][0] + matrix[1][1] + matrix[2][2]; }

/// The direction of greatest spread. Squaring the matrix again and again leaves only that.
glm::dvec3 longest_axis(glm::dmat3 spread) {
  for (int i = 0; i < 10; ++i) {
    spread /= trace(spread);
    spread *= spread;
  }
  int best = 0;
  for (int i = 1; i < 3; ++i) best = spread[i][i] > spread[best][best] ? i : best;
  return glm::normalize(spread[best]);
}

/// A molecule has no up. Its length lies across the picture and its thinnest side faces the camera, a little
/// turned, so that atoms in a symmetric one do not hide each other.
void face_molecule(glm::dmat3 spread, Camera& camera) {
  spread = spread / trace(spread) + glm::dmat3(1e-6);  // so that a straight one still has a second axis
  const glm::dvec3 across = longest_axis(spread);
  const glm::dmat3 flatten = glm::dmat3(1) - glm::outerProduct(across, across);
  camera.up = longest_axis(flatten * spread * flatten);
  camera.direction = glm::cross(across, camera.up) + 0.2 * across + 0.3 * camera.up;
}

}  // namespace

void aim_camera(const Survey& survey, Camera& camera) {
  camera.fov = 20;  // a long lens, so that near atoms do not swell and a cell keeps its shape
  if (survey.subject == Subject::crystal) {
    camera.up = {0, 0, 1};
    camera.direction = {1, 0.36, 0.25};  // as crystals are drawn: a toward the viewer, b to the right
    return;
  }
  if (trace(survey.spread) == 0) return;
  if (survey.subject == Subject::molecule) {
    face_molecule(survey.spread, camera);
  } else if (survey.extent.z == 0) {  // flat data reads like a plot
    camera.direction = {0, 0, 1};
    camera.orthographic = true;
  } else if (survey.subject != Subject::scan ||
             survey.extent.z < std::min(survey.extent.x, survey.extent.y) / 2) {
    // Simulations, tables and surveys of land have z up; scanned objects mostly y.
    camera.up = {0, 0, 1};
    camera.direction = {0.55, -1, 0.5};
  }
}

void aim_along(const Survey& survey, const glm::dvec3& uvw, Camera& camera) {
  if (!survey.cell || glm::determinant(survey.cell->edges) == 0)
    throw Error("the file gives no cell to look along");
  const glm::dmat3& edges = survey.cell->edges;
  camera.direction = glm::normalize(edges * uvw);
  camera.up = glm::normalize(edges[uvw.x == 0 && uvw.y == 0 ? 1 : 2]);
  camera.orthographic = true;
}

}  // namespace raytrace::particles
