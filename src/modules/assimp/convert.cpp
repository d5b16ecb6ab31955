// Assimp turns the older formats into glTF. It trusts its input, so it runs in a process of its own.
#include <assimp/GltfMaterial.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <cstring>
#include <pugixml.hpp>
#include <sstream>

#include "base/module.hpp"
#include "confined.hpp"
#include "formats/model/readers.hpp"

namespace raytrace::model {
namespace {

/// The first map of the material that is of one of these types.
std::optional<aiString> map_of(const aiMaterial& material, std::initializer_list<aiTextureType> types) {
  for (const aiTextureType type : types) {
    if (aiString path; material.GetTexture(type, 0, &path) == aiReturn_SUCCESS && path.length > 0)
      return path;
  }
  return std::nullopt;
}

/// Restates a Phong material in glTF's terms, by the same habits as those of MTL files.
void restate(aiMaterial& material, bool has_vertex_colors) {
  const auto value = [&](auto otherwise, auto... key) {
    material.Get(key..., otherwise);
    return otherwise;
  };
  const auto color_map = map_of(material, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
  const auto normal_map = map_of(material, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA});
  const auto glow_map = map_of(material, {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR});
  aiColor4D color = value(value(aiColor4D(0.8F), AI_MATKEY_COLOR_DIFFUSE), AI_MATKEY_BASE_COLOR);
  if (color_map || (has_vertex_colors && color.r == color.g && color.g == color.b)) color = aiColor4D(1);
  const float opacity = value(1.0F, AI_MATKEY_OPACITY);
  color.a = opacity > 0 ? opacity : 1;  // exporters disagree on which way it runs, and none means invisible
  const aiColor3D glow = glow_map ? aiColor3D(1) : value(aiColor3D(0), AI_MATKEY_COLOR_EMISSIVE);
  const float metal = value(0.0F, AI_MATKEY_METALLIC_FACTOR);
  const float roughness = value(std::max(1 - std::sqrt(value(0.0F, AI_MATKEY_SHININESS) / 200), 0.25F),
                                AI_MATKEY_ROUGHNESS_FACTOR);
  const aiString mode(color.a < 1 || color_map ? "BLEND" : "OPAQUE");

  material.Clear();
  material.AddProperty(&color, 1, AI_MATKEY_BASE_COLOR);
  material.AddProperty(&glow, 1, AI_MATKEY_COLOR_EMISSIVE);
  material.AddProperty(&metal, 1, AI_MATKEY_METALLIC_FACTOR);
  material.AddProperty(&roughness, 1, AI_MATKEY_ROUGHNESS_FACTOR);
  material.AddProperty(&mode, AI_MATKEY_GLTF_ALPHAMODE);
  if (color_map) material.AddProperty(&*color_map, AI_MATKEY_TEXTURE(aiTextureType_BASE_COLOR, 0));
  if (normal_map) material.AddProperty(&*normal_map, AI_MATKEY_TEXTURE(aiTextureType_NORMALS, 0));
  if (glow_map) material.AddProperty(&*glow_map, AI_MATKEY_TEXTURE(aiTextureType_EMISSIVE, 0));
}

/// The library stands a model up and scales it at the root. This takes that back, and returns the file's own
/// up axis.
glm::dvec3 restore_coordinates(aiScene& scene) {
  const aiMatrix4x4 root = std::exchange(scene.mRootNode->mTransformation, {});
  int axis = 0;
  int sign = 1;
  if (scene.mMetaData == nullptr || !scene.mMetaData->Get("UpAxis", axis) || axis < 0 || axis > 2) {
    const glm::dvec3 row(root.b1, root.b2, root.b3);
    return glm::length(row) > 0 ? glm::normalize(row) : glm::dvec3(0, 1, 0);
  }
  scene.mMetaData->Get("UpAxisSign", sign);
  return glm::dmat3(sign < 0 ? -1 : 1)[axis];
}

/// The library takes only UTF-8, and no space before a list of numbers.
std::string tidied_xml(std::string_view file) {
  pugi::xml_document document;
  if (const auto result =
          document.load_buffer(file.data(), file.size(), pugi::parse_default | pugi::parse_trim_pcdata);
      !result)
    throw Error("this is not valid XML, at byte " + std::to_string(result.offset) + ": " +
                result.description());
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return std::move(text).str();
}

/// The up axis, and then the GLB file.
std::string converted(std::string_view file, const std::string& extension) {
  const std::string xml = extension == "dae" ? tidied_xml(file) : "";
  if (!xml.empty()) file = xml;
  Assimp::Importer importer;
  constexpr unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                             aiProcess_TransformUVCoords;
  if (importer.ReadFileFromMemory(file.data(), file.size(), steps, extension.c_str()) == nullptr)
    throw Error(std::string("the file is damaged, or of a rare kind (") + importer.GetErrorString() + ")");
  const std::unique_ptr<aiScene> scene(importer.GetOrphanedScene());
  if (!scene->HasMeshes() || (scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE) != 0)
    throw Error("the file holds no faces, lines or points");
  std::vector<bool> painted(scene->mNumMaterials);
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    if (mesh->HasVertexColors(0)) painted.at(mesh->mMaterialIndex) = true;
  }
  for (unsigned i = 0; i < scene->mNumMaterials; ++i) restate(*scene->mMaterials[i], painted[i]);
  const glm::dvec3 up = restore_coordinates(*scene);
  Assimp::Exporter exporter;
  const aiExportDataBlob* blob = exporter.ExportToBlob(scene.get(), "glb2");
  if (blob == nullptr) {  // as for an animation of a node that is not there
    const unsigned animations = std::exchange(scene->mNumAnimations, 0);
    blob = exporter.ExportToBlob(scene.get(), "glb2");
    scene->mNumAnimations = animations;
  }
  if (blob == nullptr) throw Error("the file is damaged");
  return std::string(reinterpret_cast<const char*>(&up), sizeof up)
      .append(static_cast<const char*>(blob->data), blob->size);
}

}  // namespace

Converted convert_to_gltf(std::string_view file, const std::string& extension) {
  const std::size_t bytes = (std::size_t{512} << 20) + 400 * file.size();
  const std::size_t seconds = 5 + file.size() / 100'000;
  Converted result{run_confined(bytes, seconds, [&] { return converted(file, extension); }), {}};
  std::memcpy(&result.up.x, result.glb.data(), sizeof result.up);
  result.glb.erase(0, sizeof result.up);
  return result;
}

RAYTRACE_EXPORT(convert_to_gltf);

}  // namespace raytrace::model
