#include "properties.hpp"

#include <fmt/core.h>

#include <charconv>

#include "formats/input/words.hpp"
#include "formats/srgb_colors.hpp"

namespace raytrace::model {
namespace {

/// A printed part is solid, so alpha is left out.
Color color_of(std::string_view text) {
  std::uint32_t hex = 0;
  if (text.size() < 7 || std::from_chars(&text[1], &text[1] + 6, hex, 16).ptr != &text[1] + 6)
    throw Error(quote(text) + " is not a colour");
  return from_hex(hex);
}

Texture::Wrap wrap_of(std::string_view style) {
  if (style == "mirror") return Texture::Wrap::mirror;
  return style == "clamp" || style == "none" ? Texture::Wrap::clamp : Texture::Wrap::repeat;
}

/// Where a texture has alpha, the layer under it shows.
std::shared_ptr<const Bitmap> laid_on(const std::shared_ptr<const Bitmap>& image, const Color& ground) {
  if (!image || image->alpha.empty() || image->bytes.empty()) return image;
  auto flat = std::make_shared<Bitmap>(Bitmap{image->width, image->height, image->bytes, {}});
  const glm::vec3 coded(linear_to_srgb(ground.r), linear_to_srgb(ground.g), linear_to_srgb(ground.b));
  for (std::size_t i = 0; i < flat->bytes.size(); ++i) {
    const float cover = image->alpha[i / 3] / 255.0F;
    flat->bytes[i] = std::lround(
        std::lerp(255 * coded[static_cast<int>(i % 3)], static_cast<float>(flat->bytes[i]), cover));
  }
  return flat;
}

PropertyGroup read_mixtures(pugi::xml_node node, const PropertyGroups& groups) {
  const auto& bases = group_of(groups, number_of(node, "matid")).colors;
  const std::vector<double> indices = numbers_of(node, "matindices");
  PropertyGroup group;
  for (const pugi::xml_node mixture : node) {
    const std::vector<double> shares = numbers_of(mixture, "values");
    glm::dvec4 sum(0);
    for (std::size_t i = 0; i < std::min(shares.size(), indices.size()); ++i)
      sum += glm::dvec4(bases[index_within(indices[i], bases.size(), "materials")], 1) *
             std::clamp(shares[i], 0.0, 1.0);
    group.colors.push_back(sum.w > 0 ? Color(sum / sum.w) : Material{}.color);
  }
  return group;
}

/// Each entry shows its top layer.
PropertyGroup read_layers(pugi::xml_node node, const PropertyGroups& groups) {
  const std::vector<double> ids = numbers_of(node, "pids");
  if (ids.empty()) throw Error("'multiproperties' has no layers");
  const PropertyGroup& top = group_of(groups, ids.back());
  const PropertyGroup& bottom = group_of(groups, ids.front());
  PropertyGroup group{{}, {}, top.texture};
  for (const pugi::xml_node entry : node) {
    std::vector<double> indices = numbers_of(entry, "pindices");
    indices.resize(ids.size());
    const std::uint32_t index = index_within(indices.back(), top.size(), "properties");
    if (top.uvs.empty()) {
      group.colors.push_back(top.colors[index]);
      continue;
    }
    if (group.uvs.empty() && !bottom.colors.empty())
      group.texture.image =
          laid_on(top.texture.image, bottom.colors[index_within(indices[0], bottom.size(), "properties")]);
    group.uvs.push_back(top.uvs[index]);
  }
  return group;
}

Texture read_texture(pugi::xml_node node, Package& package, Resources& resources) {
  const std::string path = text_of(node, "path");
  const ImageSource source{path, package.bytes(path)};
  return {.pattern = Texture::Pattern::image,
          .image = resources.images({&source, 1}).front(),
          .wrap = {wrap_of(text_of(node, "tilestyleu")), wrap_of(text_of(node, "tilestylev"))},
          .is_blocky = text_of(node, "filter") == "nearest"};
}

}  // namespace

const PropertyGroup& group_of(const PropertyGroups& groups, double id) {
  const auto found = groups.find(id);
  if (found == groups.end())
    throw Error(fmt::format("the file refers to the properties {}, which it lacks", id));
  return found->second;
}

PropertyGroups read_properties(pugi::xml_node listed, Package& package, Resources& resources) {
  PropertyGroups groups;
  for (const pugi::xml_node node : listed) {
    const std::string_view kind = local_name(node.name());
    PropertyGroup group;
    if (kind == "basematerials" || kind == "colorgroup") {
      for (const pugi::xml_node entry : node)
        group.colors.push_back(color_of(text_of(entry, kind == "colorgroup" ? "color" : "displaycolor")));
    } else if (kind == "texture2d") {
      group.texture = read_texture(node, package, resources);
    } else if (kind == "texture2dgroup") {
      group.texture = group_of(groups, number_of(node, "texid")).texture;
      for (const pugi::xml_node entry : node)
        group.uvs.emplace_back(
            glm::clamp(glm::dvec2(number_of(entry, "u"), number_of(entry, "v")), -1e15, 1e15));
    } else if (kind == "compositematerials") {
      group = read_mixtures(node, groups);
    } else if (kind == "multiproperties") {
      group = read_layers(node, groups);
    } else {
      continue;
    }
    groups[number_of(node, "id")] = std::move(group);
  }
  for (auto& [id, group] : groups) {
    if (!group.uvs.empty()) group.texture.image = laid_on(group.texture.image, Color(1));
  }
  return groups;
}

}  // namespace raytrace::model
