#include "read_model.hpp"

#include <fmt/core.h>

#include <atomic>
#include <deque>

#include "base/module.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "formats/bitmap/read_bitmap.hpp"
#include "formats/input/known_formats.hpp"
#include "formats/input/words.hpp"
#include "formats/mesh/side_files.hpp"
#include "readers.hpp"

namespace raytrace::model {
namespace {

std::string_view whole_file(Input& input) {
  if (input.size().value_or(0) <= max_file_bytes) {
    const std::string_view bytes = input.take(max_file_bytes + 1);
    if (bytes.size() <= max_file_bytes) return bytes;
  }
  input.fail(0, fmt::format("the file is larger than the limit of {} GiB", max_file_bytes >> 30));
}

class FileResources : public Resources {
 public:
  FileResources(const std::string& path, const MeshOptions& options, SideFileReport& report)
      : with_images_(options.with_materials), side_files_(report, options.is_preview) {
    name = path;
  }

  std::string_view file(const std::string& side_name) override {
    const Reference wanted = reference(side_name);
    if (is_address(side_name))
      wanted.fail(quote(side_name) + " is not a local file, and nothing is downloaded");
    const auto [known, is_new] = files_.try_emplace(side_files_.find(wanted));
    if (is_new) budget.earn((known->second = whole_file(inputs_.emplace_back(known->first))).size());
    return known->second;
  }

  void mention(const std::string& side_name) override {
    if (!is_address(side_name)) side_files_.look_for(reference(side_name));
  }

  std::vector<std::shared_ptr<const Bitmap>> images(std::span<const ImageSource> sources) override {
    std::vector<std::shared_ptr<const Bitmap>> bitmaps(sources.size());
    if (!with_images_) return bitmaps;
    std::vector<Image*> wanted(sources.size());
    std::vector<Image*> fresh;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      std::optional<std::string_view> bytes = sources[i].bytes;
      if (!bytes) side_files_.attempt([&] { bytes = file(sources[i].name); });
      if (!bytes) continue;
      const auto [known, is_new] = images_.try_emplace({bytes->data(), bytes->size()}, Image{*bytes});
      wanted[i] = &known->second;
      if (is_new) fresh.push_back(wanted[i]);
    }
    in_parallel(
        fresh.size(),
        [&](std::size_t first, std::size_t last) {
          for (std::size_t i = first; i < last; ++i) decode(*fresh[i]);
        },
        1);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (wanted[i] == nullptr) continue;
      bitmaps[i] = wanted[i]->bitmap;
      if (!bitmaps[i])
        side_files_.attempt([&] {
          reference("").fail(fmt::format("cannot read {}: {}", quote(sources[i].name), wanted[i]->fault));
        });
    }
    return bitmaps;
  }

 private:
  struct Image {
    std::string_view bytes;
    std::shared_ptr<const Bitmap> bitmap = {};
    std::string fault = {};
  };

  void decode(Image& image) {
    constexpr std::int64_t max_pixels = std::int64_t{1} << 30;
    try {
      if (pixels_ > max_pixels)
        throw Error(fmt::format("the model's images have more than the limit of {} pixels", max_pixels));
      image.bitmap = std::make_shared<const Bitmap>(
          decode_bitmap(image.bytes, {.heeds_rotation = false, .heeds_gamma = false}));
      pixels_ += std::int64_t{image.bitmap->width} * image.bitmap->height;
    } catch (const Error& error) {
      image.fault = error.what();
    }
  }

  static bool is_address(const std::string& uri) {
    return uri.find("://") != std::string::npos && !uri.starts_with("file:");
  }
  Reference reference(const std::string& side_name) const { return {name, Line{}, side_name}; }

  bool with_images_;
  SideFiles side_files_;
  std::map<std::pair<const char*, std::size_t>, Image> images_;  ///< by their bytes
  std::atomic<std::int64_t> pixels_ = 0;
  std::deque<Input> inputs_;
  std::map<std::filesystem::path, std::string_view> files_;
};

bool is_plain_mesh(std::string_view format) { return is_among(format, {"obj", "ply", "stl"}); }
bool is_gltf(std::string_view format) { return is_among(format, {"gltf", "glb", "vrm"}); }
bool is_format(std::string_view format) {
  return is_plain_mesh(format) || is_gltf(format) || is_among(format, {"3mf", "dae", "zae", "fbx", "off"});
}

Model read_by_module(std::string_view file, const std::string& format, Resources& resources) {
  if (file.empty()) throw Error("the file is empty");
  resources.budget.earn(file.size());
  if (format == "3mf") return RAYTRACE_IMPORT(threemf, read_3mf)(file, resources);
  if (is_gltf(format)) return RAYTRACE_IMPORT(gltf, read_gltf)(file, resources);
  const Converted converted = RAYTRACE_IMPORT(assimp, convert_to_gltf)(file, format);
  Model model = RAYTRACE_IMPORT(gltf, read_gltf)(converted.glb, resources);
  model.up = converted.up;
  return model;
}

void check_placements(const Model& model) {
  std::size_t placed = 0;
  std::size_t copied = 0;  // what a node cannot share with others
  std::vector<bool> is_used(model.meshes.size());
  for (const Node& node : model.nodes) {
    if (node.mesh < 0 || (placed += model.meshes[node.mesh].size()) > max_placements) continue;
    for (const auto& [mesh, morphs, influences] : model.meshes[node.mesh]) {
      if (is_used[node.mesh])
        copied +=
            mesh->strokes.size() +
            (morphs.empty() && influences.empty() ? 0 : mesh->positions.size() + mesh->triangles.size());
    }
    is_used[node.mesh] = true;
  }
  if (copied > max_placements)
    throw Error(fmt::format(
        "the file repeats more than the limit of {} points, lines, and vertices and faces that bend",
        max_placements));
  if (placed == 0) throw Error("the file holds no faces, lines or points");
  if (placed > max_placements)
    throw Error(fmt::format("the file places more than the limit of {} meshes", max_placements));
}

Model read_rich_model(const std::filesystem::path& path, const std::string& format, MeshOptions options,
                      SideFileReport& report) {
  Input input(path);
  try {
    FileResources resources(path, options, report);
    Model model = read_by_module(whole_file(input), format, resources);
    check_placements(model);
    options.is_preview &= !is_gltf(format);  // whose faces without normals are meant to be flat
    for (auto& primitives : model.meshes) {
      for (Primitive& primitive : primitives) finish_normals(*primitive.mesh, options);
    }
    return model;
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    input.fail(0, error.what());
  }
}

}  // namespace

bool is_model_path(const std::filesystem::path& path) {
  return is_format(format_extension(path).erase(0, 1));
}

Model read_model(const std::filesystem::path& path, const MeshOptions& options,
                 std::vector<std::filesystem::path>& side_files) {
  const std::string format = options.format.empty() ? format_extension(path).erase(0, 1) : options.format;
  if (!is_format(format)) {
    const auto known = unreadable_format(path);
    throw Error(fmt::format("cannot read '{}': {}; a mesh's extension, or else its 'format', names one of {}",
                            printable(path.native()),
                            known ? fmt::format("it is {}", known->name) : "its format is unknown",
                            format_names));
  }
  SideFileReport report{side_files};
  Model model = is_plain_mesh(format)
                    ? Model{{{.mesh = 0}}, {{{std::make_shared<FileMesh>(read_mesh(path, options, report))}}}}
                    : read_rich_model(path, format, options, report);
  if (format == "stl" || format == "3mf") model.up = {0, 0, 1};
  model.warnings = std::move(report.warnings);
  return model;
}

}  // namespace raytrace::model
