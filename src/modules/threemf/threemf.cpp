// The objects that a 3MF file builds, in millimetres.
#include <fmt/core.h>

#include <glm/gtc/type_ptr.hpp>
#include <sstream>

#include "base/module.hpp"
#include "formats/input/words.hpp"
#include "properties.hpp"

namespace raytrace::model {
namespace {

constexpr int max_nesting = 64;

double millimetres_in(const std::string& unit) {
  const std::map<std::string, double> units{
      {"", 1},        {"micron", 1e-3}, {"millimeter", 1}, {"centimeter", 10},
      {"inch", 25.4}, {"foot", 304.8},  {"meter", 1000}};
  if (!units.contains(unit)) throw Error(quote(unit) + " is not a unit of 3MF");
  return units.at(unit);
}

void check_extensions(pugi::xml_node top) {
  std::istringstream prefixes(top.attribute("requiredextensions").value());
  for (std::string prefix; prefixes >> prefix;) {
    const std::string_view space = top.attribute(("xmlns:" + prefix).c_str()).value();
    if (space.find("/material/") == std::string_view::npos &&
        space.find("/production/") == std::string_view::npos)
      throw Error(fmt::format("the file requires the extension '{}', which is not supported", space));
  }
}

/// One XML file of objects.
struct Part {
  double unit;
  PropertyGroups groups;
  std::map<double, pugi::xml_node> objects = {};
};

class MeshReader {
 public:
  MeshReader(pugi::xml_node object, const Part& part) : object_(object), groups_(part.groups) {
    const pugi::xml_node source = object.child("mesh");
    for (const pugi::xml_node vertex : source.child("vertices").children("vertex")) {
      const glm::dvec3 position =
          glm::dvec3(number_of(vertex, "x"), number_of(vertex, "y"), number_of(vertex, "z")) * part.unit;
      if (glm::length(position) > max_mesh_coordinate)
        throw Error(fmt::format("a coordinate is past the limit of {}", max_mesh_coordinate));
      mesh->positions.emplace_back(position);
    }
    vertex_count_ = mesh->positions.size();
    mesh->materials.clear();
    for (const pugi::xml_node triangle : source.child("triangles").children("triangle")) add(triangle);
    if (!mesh->uvs.empty()) mesh->triangle_uvs.resize(mesh->triangles.size(), glm::uvec3(Mesh::missing));
    if (mesh->materials.size() == 1) mesh->triangle_parts = {};
  }

  std::shared_ptr<FileMesh> mesh = std::make_shared<FileMesh>();

 private:
  /// Triangles that look alike, but for their vertex colours, are one part.
  void assign(const PropertyGroup* group, std::uint32_t index, const Material& material) {
    const auto [known, is_new] = parts_.try_emplace({group, index}, mesh->materials.size());
    mesh->triangle_parts.push_back(known->second);
    if (!is_new) return;
    mesh->materials.push_back(material);
    if (material.color_texture != no_texture) mesh->textures.push_back(group->texture);
  }

  void add(pugi::xml_node triangle) {
    const auto vertex = [&](const char* name) {
      return index_within(number_of(triangle, name), vertex_count_, "vertices");
    };
    glm::uvec3& corners = mesh->triangles.emplace_back(vertex("v1"), vertex("v2"), vertex("v3"));
    const bool has_own = !triangle.attribute("p1").empty();
    const pugi::xml_node owner = has_own && !triangle.attribute("pid").empty() ? triangle : object_;
    if (owner.attribute("pid").empty()) return assign(nullptr, 0, {});
    const PropertyGroup& group = group_of(groups_, number_of(owner, "pid"));
    const double first = has_own ? number_of(triangle, "p1") : object_.attribute("pindex").as_double();
    const auto property = [&](const char* name) {
      return index_within(triangle.attribute(name).empty() ? first : number_of(triangle, name), group.size(),
                          "properties");
    };
    const glm::uvec3 at(property("p1"), property("p2"), property("p3"));
    if (!group.uvs.empty()) return add_textured(group, at);
    constexpr std::size_t few_colors = 256;
    if (at.x == at.y && at.y == at.z && group.size() <= few_colors)
      return assign(&group, at.x, {.color = group.colors[at.x]});
    mesh->colors.resize(mesh->positions.size(), glm::vec4(1));
    for (int i = 0; i < 3; ++i) {
      const glm::vec3 position = mesh->positions[std::exchange(corners[i], mesh->positions.size())];
      mesh->positions.push_back(position);
      mesh->colors.emplace_back(group.colors[at[i]], 1);
    }
    assign(nullptr, 1, {.color = Color(1), .vertex_colors = true});
  }

  void add_textured(const PropertyGroup& group, glm::uvec3 at) {
    mesh->triangle_uvs.resize(mesh->triangles.size() - 1, glm::uvec3(Mesh::missing));
    mesh->triangle_uvs.push_back(glm::uvec3(0, 1, 2) + static_cast<std::uint32_t>(mesh->uvs.size()));
    for (int i = 0; i < 3; ++i) mesh->uvs.push_back(group.uvs[at[i]]);
    const auto texture = static_cast<std::int32_t>(mesh->textures.size());
    assign(&group, 0,
           group.texture.image ? Material{.color = Color(1), .color_texture = texture} : Material{});
  }

  pugi::xml_node object_;
  const PropertyGroups& groups_;
  std::size_t vertex_count_ = 0;
  std::map<std::pair<const PropertyGroup*, std::uint32_t>, std::uint32_t> parts_;
};

class Reader {
 public:
  Reader(std::string_view file, Resources& resources)
      : package_(file, resources.budget), resources_(resources) {}

  Model read() {
    for (const pugi::xml_node link : package_.xml("/_rels/.rels")) {
      if (!text_of(link, "Type").ends_with("/3dmodel")) continue;
      const std::string path = text_of(link, "Target");
      for (const pugi::xml_node item : package_.xml(path).child("build").children("item"))
        place(item, path, -1, 0);
    }
    return std::move(model_);
  }

 private:
  const Part& part_at(const std::string& path) {
    if (const auto known = parts_.find(path); known != parts_.end()) return known->second;
    const pugi::xml_node top = package_.xml(path);
    check_extensions(top);
    Part part{millimetres_in(text_of(top, "unit")),
              read_properties(top.child("resources"), package_, resources_)};
    for (const pugi::xml_node object : top.child("resources").children("object"))
      part.objects[number_of(object, "id")] = object;
    return parts_[path] = std::move(part);
  }

  int mesh_of(pugi::xml_node object, const Part& part) {
    const auto [known, is_new] = meshes_.try_emplace(object, model_.meshes.size());
    if (!is_new) return known->second;
    const auto mesh = MeshReader(object, part).mesh;
    resources_.budget.count_faces(*mesh);
    model_.meshes.emplace_back(mesh->triangles.empty() ? 0 : 1, Primitive{mesh});
    return known->second;
  }

  /// An item or a component, which stands in the part at `holder`.
  void place(pugi::xml_node use, const std::string& holder, int parent, int depth) {
    if (depth > max_nesting)
      throw Error(fmt::format("components nest deeper than the limit of {}", max_nesting));
    resources_.budget.spend(sizeof(Node));
    const std::string path = text_of(use, "path").empty() ? holder : text_of(use, "path");
    const Part& part = part_at(path);
    const auto object = part.objects.find(number_of(use, "objectid"));
    if (object == part.objects.end())
      throw Error(fmt::format("the file refers to object {}, which it lacks", number_of(use, "objectid")));
    Node node{.parent = parent, .mesh = mesh_of(object->second, part)};
    if (const std::vector<double> numbers = numbers_of(use, "transform"); !numbers.empty()) {
      if (numbers.size() != 12) throw Error("a 'transform' needs 12 numbers");
      Placement placement = glm::make_mat4x3(numbers.data());
      placement[3] *= part_at(holder).unit;
      node.matrix = glm::dmat4(placement);
    }
    const auto index = static_cast<int>(model_.nodes.size());
    model_.nodes.push_back(node);
    for (const pugi::xml_node component : object->second.child("components").children("component"))
      place(component, path, index, depth + 1);
  }

  Package package_;
  Resources& resources_;
  std::map<std::string, Part> parts_;
  std::map<pugi::xml_node, int> meshes_;

  Model model_;
};

}  // namespace

Model read_3mf(std::string_view file, Resources& resources) { return Reader(file, resources).read(); }

RAYTRACE_EXPORT(read_3mf);

}  // namespace raytrace::model
