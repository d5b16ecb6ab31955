// Renders a core scene with Intel OSPRay, set up as an expert would for speed.
// usage: ospray_render SCENE OUT.{png,pfm} {scivis|pathtracer} SAMPLES [LIGHT_SAMPLES [denoise]]
#include <libdeflate.h>
#include <ospray/ospray.h>
#include <ospray/ospray_util.h>

#include <cstdlib>
#include <fstream>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/vec4.hpp>
#include <string_view>

#include "core_scene.hpp"

// stb's own compressor is slow enough to decide a race.
static unsigned char* deflate(unsigned char* data, int size, int* packed_size, int) {
  auto* compressor = libdeflate_alloc_compressor(1);
  const size_t room = libdeflate_zlib_compress_bound(compressor, size);
  auto* packed = static_cast<unsigned char*>(std::malloc(room));
  *packed_size = int(libdeflate_zlib_compress(compressor, data, size, packed, room));
  return packed;
}
#define STBIW_ZLIB_COMPRESS deflate
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

namespace {

void set(OSPObject object, const char* name, glm::vec3 v) { ospSetVec3f(object, name, v.x, v.y, v.z); }

template <class Object>
Object committed(Object object) {
  ospCommit(object);
  return object;
}

template <class T>
void share(OSPObject object, const char* name, const std::vector<T>& values, OSPDataType type) {
  if (values.empty()) return;
  const auto* kept = new std::vector<T>(values);  // OSPRay reads it until the process ends
  ospSetObject(object, name, committed(ospNewSharedData1D(kept->data(), type, kept->size())));
}

OSPMaterial convert(const CoreScene::Material& m) {
  if (m.transparent > 0) {
    auto glass = ospNewMaterial("glass");
    ospSetFloat(glass, "eta", m.ior);
    return committed(glass);
  }
  auto matte = ospNewMaterial("obj");
  set(matte, "kd", m.color);
  if (m.specular == 0) return committed(matte);
  auto mirror = ospNewMaterial("alloy");
  set(mirror, "color", glm::vec3(1));
  ospSetFloat(mirror, "roughness", 0);
  auto mix = ospNewMaterial("mix");
  ospSetFloat(mix, "factor", m.specular);
  ospSetObject(mix, "material1", committed(matte));
  ospSetObject(mix, "material2", committed(mirror));
  return committed(mix);
}

OSPLight light(const char* type, glm::vec3 color, double intensity, OSPIntensityQuantity quantity) {
  auto made = ospNewLight(type);
  set(made, "color", color);
  ospSetFloat(made, "intensity", intensity);
  ospSetUInt(made, "intensityQuantity", quantity);
  return made;
}

std::vector<OSPLight> build_lights(const CoreScene& scene) {
  std::vector<OSPLight> lights;
  for (const auto& sphere : scene.spheres) {
    const auto& material = scene.materials[sphere.material];
    if (material.light <= 0) continue;
    // A sphere light samples its solid angle, which beats a glowing material.
    auto lamp = light("sphere", material.color, material.light, OSP_INTENSITY_QUANTITY_RADIANCE);
    set(lamp, "position", sphere.center);
    ospSetFloat(lamp, "radius", sphere.radius);
    lights.push_back(committed(lamp));
  }
  for (const auto& sun : scene.suns) {
    auto distant =
        light("distant", sun.color, sun.light * glm::pi<double>(), OSP_INTENSITY_QUANTITY_IRRADIANCE);
    set(distant, "direction", -sun.direction);
    lights.push_back(committed(distant));
  }
  if (scene.sky != CoreScene::Vec(0))
    lights.push_back(committed(light("ambient", scene.sky, 1, OSP_INTENSITY_QUANTITY_RADIANCE)));
  return lights;
}

std::vector<OSPGeometricModel> build_models(const CoreScene& scene) {
  std::vector<OSPGeometricModel> models;
  auto add = [&](OSPGeometry geometry, const std::vector<uint32_t>& materials) {
    auto model = ospNewGeometricModel(committed(geometry));
    share(model, "material", materials, OSP_UINT);
    models.push_back(committed(model));
  };

  std::vector<glm::vec3> centers;
  std::vector<float> radii;
  std::vector<uint32_t> materials;
  for (const auto& sphere : scene.spheres) {
    if (scene.materials[sphere.material].light > 0) continue;
    centers.emplace_back(sphere.center);
    radii.push_back(sphere.radius);
    materials.push_back(sphere.material);
  }
  if (!centers.empty()) {
    auto spheres = ospNewGeometry("sphere");
    share(spheres, "sphere.position", centers, OSP_VEC3F);
    share(spheres, "sphere.radius", radii, OSP_FLOAT);
    add(spheres, materials);
  }
  std::vector<glm::vec4> equations;
  materials.clear();
  for (const auto& plane : scene.planes) {
    equations.emplace_back(plane.normal, glm::dot(plane.normal, plane.point));
    materials.push_back(plane.material);
  }
  if (!equations.empty()) {
    auto planes = ospNewGeometry("plane");
    share(planes, "plane.coefficients", equations, OSP_VEC4F);
    add(planes, materials);
  }
  if (!scene.triangles.empty()) {
    auto mesh = ospNewGeometry("mesh");
    share(mesh, "vertex.position", scene.vertices, OSP_VEC3F);
    share(mesh, "index", scene.triangles, OSP_VEC3UI);
    add(mesh, {uint32_t(scene.mesh_material)});
  }
  return models;
}

OSPWorld build_world(const CoreScene& scene) {
  auto group = ospNewGroup();
  share(group, "geometry", build_models(scene), OSP_GEOMETRIC_MODEL);
  auto world = ospNewWorld();
  ospSetObjectAsData(world, "instance", OSP_INSTANCE, committed(ospNewInstance(committed(group))));
  share(world, "light", build_lights(scene), OSP_LIGHT);
  return committed(world);
}

OSPCamera build_camera(const CoreScene& scene) {
  auto camera = ospNewCamera("perspective");
  set(camera, "position", scene.eye);
  set(camera, "direction", scene.target - scene.eye);
  set(camera, "up", scene.up);
  ospSetFloat(camera, "fovy", scene.fov);
  ospSetFloat(camera, "aspect", float(scene.width) / scene.height);
  return committed(camera);
}

OSPRenderer build_renderer(const CoreScene& scene, const char* type, int samples, int light_samples) {
  std::vector<OSPMaterial> materials;
  materials.reserve(scene.materials.size());
  for (const auto& material : scene.materials) materials.push_back(convert(material));
  auto renderer = ospNewRenderer(type);
  share(renderer, "material", materials, OSP_MATERIAL);
  ospSetInt(renderer, "pixelSamples", samples);
  ospSetUInt(renderer, "pixelFilter", OSP_PIXELFILTER_BOX);
  ospSetInt(renderer, "maxPathLength", scene.depth);
  ospSetInt(renderer, "maxScatteringEvents", scene.shading == "path" ? scene.depth : 1);
  ospSetBool(renderer, "shadows", true);
  ospSetInt(renderer, "lightSamples", light_samples);
  return committed(renderer);
}

bool write_png(const char* path, int width, int height, const void* pixels) {
  stbi_flip_vertically_on_write(1);
  stbi_write_force_png_filter = 2;
  return stbi_write_png(path, width, height, 4, pixels, 0) != 0;
}

bool write_pfm(const char* path, int width, int height, const void* pixels) {
  std::ofstream out(path, std::ios::binary);
  out << "PF\n" << width << ' ' << height << "\n-1.0\n";
  for (int i = 0; i < width * height; ++i) out.write(static_cast<const char*>(pixels) + 16L * i, 12);
  return out.flush().good();
}

}  // namespace

int main(int argc, const char** argv) {
  if (ospInit(&argc, argv) != OSP_NO_ERROR || argc < 5) return 2;
  const CoreScene scene = read_core_scene(argv[1]);
  const bool png = std::string_view(argv[2]).ends_with(".png");
  const int light_samples = argc > 5 ? std::atoi(argv[5]) : -1;  // -1 is OSPRay's default: every light

  auto renderer = build_renderer(scene, argv[3], std::atoi(argv[4]), light_samples);
  const bool denoises = argc > 6 && std::string_view(argv[6]) == "denoise";
  auto frame = ospNewFrameBuffer(scene.width, scene.height, png ? OSP_FB_SRGBA : OSP_FB_RGBA32F,
                                 OSP_FB_COLOR | (denoises ? OSP_FB_ALBEDO | OSP_FB_NORMAL : 0));
  if (denoises) {
    if (ospLoadModule("denoiser") != OSP_NO_ERROR) return 1;
    ospSetObjectAsData(frame, "imageOperation", OSP_IMAGE_OPERATION,
                       committed(ospNewImageOperation("denoiser")));
  }
  ospCommit(frame);
  ospRenderFrameBlocking(frame, renderer, build_camera(scene), build_world(scene));

  const void* pixels = ospMapFrameBuffer(frame, OSP_FB_COLOR);
  const bool written = (png ? write_png : write_pfm)(argv[2], scene.width, scene.height, pixels);
  std::_Exit(written ? 0 : 1);  // OSPRay is not charged for tearing down
}
