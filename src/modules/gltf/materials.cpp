// glTF's materials in our terms. The sheen of a surface that is neither metal nor glass is a coat.
#include "materials.hpp"

namespace raytrace::model {
namespace {

using Channel = Texture::Channel;

float share(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }
Color color_of(glm::dvec3 color) { return glm::clamp(color, 0.0, 1.0); }
float brightest(Color color) { return std::max({color.r, color.g, color.b}); }

Texture::Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Texture::Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Texture::Wrap::mirror : Texture::Wrap::repeat;
}

/// A material's use of a texture.
struct Slot {
  int texture;
  int uv_set;
  Extension transform;

  static Slot of(const auto& info) {
    return {info.index, info.texCoord, {info.extensions, "KHR_texture_transform"}};
  }
  static Slot of(const Extension& info) {
    return {info.index("index"), std::max(info.index("texCoord"), 0),
            info["extensions"]["KHR_texture_transform"]};
  }
};

/// Our v runs upward, so a mesh holds 1 - v, and the transform is mirrored to match.
void set_transform(const Extension& transform, Texture& texture) {
  const auto within_reach = [](auto value) { return glm::clamp(value, -1e15, 1e15); };
  const glm::vec2 offset = within_reach(vector_of(transform.numbers("offset"), glm::dvec2(0)));
  texture.scale = within_reach(vector_of(transform.numbers("scale"), glm::dvec2(1)));
  texture.rotation = static_cast<float>(within_reach(transform.number("rotation", 0)));
  texture.offset = {offset.x + texture.scale.y * std::sin(texture.rotation),
                    1 - offset.y - texture.scale.y * std::cos(texture.rotation)};
}

class Converter {
 public:
  Converter(const tinygltf::Model& gltf, const tinygltf::Material& source) : gltf_(gltf), source_(source) {
    m_.normal_texture = add(Slot::of(source.normalTexture));  // first, since only the first UVs have tangents
    m_.normal_strength = static_cast<float>(std::clamp(source.normalTexture.scale, -100.0, 100.0));
    set_base();
    if (extension("unlit")) {
      m_.glow = std::exchange(m_.color, Color(0));
      m_.glow_texture = std::exchange(m_.color_texture, no_texture);
      m_.metal = 0;
      return;
    }
    set_glass();
    set_coat();
    set_emission();
  }

  std::vector<int> images;  ///< for each texture

  /// `bitmaps` has the images.
  GltfMaterial finish(const std::map<int, std::shared_ptr<const Bitmap>>& bitmaps) {
    for (std::size_t i = 0; i < textures_.size(); ++i) textures_[i].image = bitmaps.at(images[i]);
    const auto lacks = [&](std::int32_t index) { return index != no_texture && !textures_[index].image; };
    if (lacks(m_.color_texture)) m_.color = glm::min(m_.color, Material{}.color);
    if (lacks(m_.metal_texture)) m_.metal = 0;
    if (lacks(m_.glow_texture)) m_.glow = extension("unlit") ? glm::min(m_.glow, Material{}.color) : Color(0);
    for_each_texture_index(m_, [&](std::int32_t& index) {
      const bool is_blank =
          index == no_texture || lacks(index) ||
          (textures_[index].channel == Channel::alpha && textures_[index].image->alpha.empty());
      if (is_blank) index = no_texture;
    });
    return {m_, std::move(textures_), std::move(uv_sets_)};
  }

 private:
  Extension extension(const std::string& name) const {
    return {source_.extensions, ("KHR_materials_" + name).c_str()};
  }

  std::int32_t add(const Slot& slot, Channel channel = Channel::usual) {
    if (slot.texture < 0) return no_texture;
    const tinygltf::Texture& stated = item(gltf_.textures, slot.texture, "texture");
    const int image =
        stated.source >= 0 ? stated.source : Extension(stated.extensions, "EXT_texture_webp").index("source");
    const int uv_set = slot.transform["texCoord"] ? slot.transform.index("texCoord") : slot.uv_set;
    const auto place = std::ranges::find(uv_sets_, uv_set) - uv_sets_.begin();
    if (image < 0 || place > 1) return no_texture;
    if (place == std::ssize(uv_sets_)) uv_sets_.push_back(uv_set);
    const tinygltf::Sampler sampler =
        stated.sampler < 0 ? tinygltf::Sampler() : item(gltf_.samplers, stated.sampler, "sampler");
    Texture& texture = textures_.emplace_back();
    texture.pattern = Texture::Pattern::image;
    texture.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
    texture.channel = channel;
    texture.is_blocky = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    texture.uses_second_uvs = place == 1;
    set_transform(slot.transform, texture);
    images.push_back(image);
    return static_cast<std::int32_t>(textures_.size() - 1);
  }

  void set_color(const std::vector<double>& factor, const Slot& slot) {
    const glm::dvec4 color = vector_of(factor, glm::dvec4(1));
    m_.color = color_of(color);
    m_.color_texture = add(slot);
    if (source_.alphaMode != "MASK" && source_.alphaMode != "BLEND") return;
    if (source_.alphaMode == "MASK" && source_.alphaCutoff <= 0) return;
    m_.opacity = source_.alphaMode == "MASK" && source_.alphaCutoff > 1 ? 0 : share(color.a);
    m_.opacity_texture = add(slot, Channel::alpha);
    m_.opacity_cutoff = source_.alphaMode == "MASK" ? share(source_.alphaCutoff) : 0;
    m_.vertex_alpha = true;  // for a primitive to clear
  }

  void set_base() {
    if (const Extension older = extension("pbrSpecularGlossiness")) return set_specular_glossiness(older);
    const tinygltf::PbrMetallicRoughness& pbr = source_.pbrMetallicRoughness;
    set_color(pbr.baseColorFactor, Slot::of(pbr.baseColorTexture));
    m_.metal = share(pbr.metallicFactor);
    m_.roughness = share(pbr.roughnessFactor);
    m_.roughness_texture = add(Slot::of(pbr.metallicRoughnessTexture));
    if (m_.metal > 0) m_.metal_texture = add(Slot::of(pbr.metallicRoughnessTexture), Channel::blue);
  }

  /// Only nearly: its map of both is passed over.
  void set_specular_glossiness(const Extension& older) {
    set_color(older.numbers("diffuseFactor"), Slot::of(older["diffuseTexture"]));
    m_.roughness = older["specularGlossinessTexture"] ? 0.5F : 1 - share(older.number("glossinessFactor", 1));
    const Color specular = color_of(vector_of(older.numbers("specularFactor"), glm::dvec3(1)));
    if (m_.color_texture != no_texture || brightest(m_.color) > brightest(specular) / 8) return;
    m_.metal = 1;
    m_.color = specular;
  }

  void set_glass() {
    const double ior = extension("ior").number("ior", 1.5);
    m_.ior = static_cast<float>(ior < 1 ? 10 : std::min(ior, 10.0));  // 0 stands for infinity
    const Extension transmission = extension("transmission");
    m_.transparent = share(transmission.number("transmissionFactor", 0)) *
                     (m_.metal_texture == no_texture ? 1 - m_.metal : 1);
    if (m_.transparent == 0) return;
    m_.transparent_texture = add(Slot::of(transmission["transmissionTexture"]), Channel::red);
    if (m_.metal_texture == no_texture && m_.transparent < 1)
      m_.metal = share(m_.metal / (1 - m_.transparent));
    const Extension volume = extension("volume");
    m_.thin = volume.number("thicknessFactor", 0) <= 0;
    if (const double distance = volume.number("attenuationDistance", 0); !m_.thin && distance > 0) {
      m_.attenuation = color_of(vector_of(volume.numbers("attenuationColor"), glm::dvec3(1)));
      m_.attenuation_distance = static_cast<float>(std::clamp(distance, 1e-15, 1e15));
    }
    if (const double dispersion = extension("dispersion").number("dispersion", 0); dispersion > 0)
      m_.abbe = static_cast<float>(std::clamp(20 / dispersion, 1.0, 1e6));
  }

  void set_coat() {
    const double reflectance =
        std::pow((m_.ior - 1) / (m_.ior + 1), 2) * share(extension("specular").number("specularFactor", 1));
    const float bare = (m_.metal_texture == no_texture ? 1 - m_.metal : 1) *
                       (m_.transparent_texture == no_texture ? 1 - m_.transparent : 1);
    const Extension clearcoat = extension("clearcoat");
    m_.coat = share(clearcoat.number("clearcoatFactor", 0));
    if (m_.coat > 0) {
      m_.coat_texture = add(Slot::of(clearcoat["clearcoatTexture"]), Channel::red);
      m_.coat_roughness = share(clearcoat.number("clearcoatRoughnessFactor", 0));
      m_.coat_roughness_texture = add(Slot::of(clearcoat["clearcoatRoughnessTexture"]));
      m_.specular = share(reflectance * bare);
      return;
    }
    constexpr double of_a_coat = 0.04;
    m_.coat = share(reflectance / of_a_coat) * bare;
    m_.specular = share((reflectance - of_a_coat - 1e-6) * bare);
    m_.coat_roughness = m_.roughness;
    m_.coat_roughness_texture = m_.roughness_texture;
  }

  /// An even glow that outshines what the surface reflects makes a lamp, whose light is found far sooner.
  void set_emission() {
    const double strength =
        std::clamp(extension("emissive_strength").number("emissiveStrength", 1), 0.0, 1e30);
    const Color color = color_of(vector_of(source_.emissiveFactor, glm::dvec3(0)));
    m_.glow = color * static_cast<float>(strength);
    if (brightest(m_.glow) == 0) return;
    m_.glow_texture = add(Slot::of(source_.emissiveTexture));
    if (m_.glow_texture != no_texture || brightest(m_.glow) < 4) return;
    m_.color = color;
    m_.color_texture = no_texture;
    m_.light = static_cast<float>(strength);
  }

  const tinygltf::Model& gltf_;
  const tinygltf::Material& source_;
  Material m_;
  std::vector<Texture> textures_;
  std::vector<int> uv_sets_;
};

}  // namespace

std::vector<GltfMaterial> read_materials(Document& document) {
  std::vector<Converter> converters;
  std::map<int, std::shared_ptr<const Bitmap>> bitmaps;
  for (const tinygltf::Material& source : document.gltf.materials) {
    for (const int image : converters.emplace_back(document.gltf, source).images) bitmaps[image] = nullptr;
  }
  std::vector<ImageSource> sources;
  sources.reserve(bitmaps.size());
  for (const auto& [image, bitmap] : bitmaps) sources.push_back(document.image(image));
  auto next = bitmaps.begin();
  for (const auto& bitmap : document.resources.images(sources)) (next++)->second = bitmap;

  std::vector<GltfMaterial> materials;
  materials.reserve(converters.size() + 1);
  for (Converter& converter : converters) materials.push_back(converter.finish(bitmaps));
  materials.emplace_back();  // the standard's own is a white metal, which would not show on a white page
  return materials;
}

}  // namespace raytrace::model
