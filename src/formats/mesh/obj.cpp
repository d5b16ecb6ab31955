// Joins the blocks of an OBJ file, which are parsed in parallel, into one mesh.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "formats/input/blocks.hpp"
#include "formats/input/word_cursor.hpp"
#include "mtl.hpp"
#include "obj_block.hpp"

namespace raytrace {
namespace {

constexpr std::string_view list_names[] = {"vertices (v)", "UVs (vt)", "normals (vn)"};

/// Takes off the first lines, up to and with the first that does not end in a backslash.
Lines take_head(Lines& lines) {
  Lines head = lines;
  while (lines.count > 0 && ends_with_backslash(lines.pop().text)) {
  }
  head.text.remove_suffix(lines.text.size());
  head.count -= lines.count;
  return head;
}

/// The text without its last line.
std::string_view without_last_line(std::string_view text, char newline) {
  text.remove_suffix(1);
  return text.substr(0, text.rfind(newline) + 1);
}

bool is_continued(const Lines& lines) {
  return lines.count > 0 && ends_with_backslash(lines.text.substr(
                                0, lines.text.size() - (lines.text.back() == lines.newline ? 1 : 0)));
}

/// Takes off the last lines, as long as they end in a backslash.
Lines take_tail(Lines& lines) {
  Lines tail = lines;
  for (; is_continued(lines); --lines.count) lines.text = without_last_line(lines.text, lines.newline);
  tail.text.remove_prefix(lines.text.size());
  tail.first += lines.count;
  tail.count -= lines.count;
  return tail;
}

class ObjReader {
 public:
  explicit ObjReader(Input& input) : input_(input) {
    input.require_text(Input::first_letters);
    // Room that is never touched costs nothing, while growing copies everything.
    const std::size_t bytes = std::min<std::uint64_t>(input_.size().value_or(0), std::size_t{1} << 28);
    draft_.points.reserve(bytes / 48);
    draft_.mesh.triangles.reserve(bytes / 24);
  }

  Draft read(bool with_materials, SideFiles& side_files) {
    parse_blocks(input_, Input::all_lines, [this](Lines lines) { return parse(lines); });
    keep_seam();
    for (std::size_t list = 0; list < triangles_.size(); ++list) {
      if (needed_[list] > list_size(list)) {
        highest_[list].message += fmt::format(", but the file has {} {}", list_size(list), list_names[list]);
        throw InputError(highest_[list]);
      }
      if (!triangles_[list]->empty()) triangles_[list]->resize(triangle_count(), glm::uvec3(Mesh::missing));
    }
    // Beside faces, lines are loose edges that a modeller left.
    if (triangle_count() == 0) draft_.mesh.strokes.assign(strokes_.begin(), strokes_.end());
    if (with_materials) apply_materials(side_files);
    return std::move(draft_);
  }

 private:
  /// A statement may go on from one block into the next, so the lines around a seam wait for each other.
  KeepBlock parse(Lines lines) {
    const Lines head = lines.first == 1 ? Lines{} : take_head(lines);
    const Lines tail = take_tail(lines);
    return [this, head, tail, block = parse_obj_block(input_, lines)]() mutable {
      add_to_seam(head);
      if (!is_continued(seam_)) keep_seam();
      keep(block);
      add_to_seam(tail);
    };
  }

  void add_to_seam(const Lines& lines) {
    if (lines.count == 0) return;
    if (seam_.count == 0) seam_ = {{}, lines.first, 0, lines.newline};
    seam_.text = seam_text_ += lines.text;
    seam_.count += lines.count;
    if (seam_text_.size() > Input::max_line_bytes)
      input_.fail(seam_.first, "this continued line is too long");
  }

  void keep_seam() {
    ObjBlock block = parse_obj_block(input_, std::exchange(seam_, {}));
    keep(block);
    seam_text_.clear();
  }

  void keep(ObjBlock& block) {
    Mesh& mesh = draft_.mesh;
    const std::size_t first = triangle_count();
    for (std::size_t list = 0; list < triangles_.size(); ++list)
      keep_indices(block.indices[list], list, first, *triangles_[list]);
    keep_indices(block.strokes, ObjBlock::of_points, strokes_.size(), strokes_);
    for (Polygon& polygon : block.polygons) polygon.first_triangle += first;
    append(draft_.polygons, block.polygons);
    if (!block.colors.empty()) draft_.point_colors.resize(draft_.points.size(), unpainted);
    append(draft_.point_colors, block.colors);
    append(draft_.points, block.points);
    append(mesh.uvs, block.uvs);
    append(mesh.normals, block.normals);
    for (const Mention& library : block.libraries) note_library(library);
    for (const auto& use : block.material_uses) use_material(use.name, first + use.first_triangle);

    if (triangle_count() + strokes_.size() > max_mesh_size)
      input_.fail(0, "the file has " + past_limit("triangles"));
    for (std::size_t list = 0; list < triangles_.size(); ++list) {
      if (list_size(list) > max_mesh_size) input_.fail(0, "the file has " + past_limit(list_names[list]));
    }
  }

  void keep_indices(ObjIndices& indices, std::size_t list, std::size_t first_triangle,
                    BigVector<glm::uvec3>& kept) {
    if (indices.triangles.empty()) return;
    const std::size_t before = list_size(list);
    if (static_cast<std::size_t>(indices.needed_before) > before) {
      const auto& [line, index] = indices.furthest_back;
      input_.fail(line, index,
                  fmt::format("{} counts back past the first of the {}", index, list_names[list]));
    }
    // Some programs write faces before their vertices, so only the end of the file can tell.
    if (static_cast<std::size_t>(indices.needed) > std::max(before, needed_[list])) {
      needed_[list] = indices.needed;
      highest_[list] = reference(indices.highest).fault(fmt::format("this index is {}", indices.needed));
    }
    if (indices.has_relative) {
      for (glm::uvec3& triangle : indices.triangles) {
        if (triangle[0] == Mesh::missing) continue;
        for (int i = 0; i < 3; ++i) {
          if (triangle[i] >= ObjIndices::lowest_relative) triangle[i] += before - ObjIndices::block_start;
        }
      }
    }
    kept.resize(first_triangle, glm::uvec3(Mesh::missing));
    append(kept, indices.triangles);
  }

  /// Some exporters repeat the line for every object.
  void note_library(const Mention& name) {
    if (library_names_.emplace(name.text).second) libraries_.push_back(reference(name));
  }

  void use_material(const Mention& name, std::size_t first_triangle) {
    const auto [found, is_new] =
        material_indices_.try_emplace(std::string(name.text), material_names_.size());
    if (is_new) material_names_.push_back(reference(name));
    if (runs_.back().first_triangle == first_triangle) runs_.pop_back();
    runs_.push_back({first_triangle, found->second});
  }

  /// Makes a part of each material that a face uses.
  void apply_materials(SideFiles& side_files) {
    if (libraries_.empty() || material_names_.size() == 1 || triangle_count() == 0) return;
    Mesh& mesh = draft_.mesh;
    std::vector<std::uint32_t> parts(material_names_.size(), Mesh::missing);
    std::vector<Reference> used;
    runs_.push_back({triangle_count(), 0});
    for (std::size_t i = 0; runs_[i].first_triangle < triangle_count(); ++i) {
      std::uint32_t& part = parts[runs_[i].material];
      if (part == Mesh::missing) {
        part = used.size();
        used.push_back(material_names_[runs_[i].material]);
      }
      mesh.triangle_parts.resize(runs_[i + 1].first_triangle, part);
    }
    read_materials(libraries_, used, side_files, draft_);
  }

  Reference reference(const Mention& mention) const { return {input_.name(), mention.line, mention.text}; }
  std::size_t triangle_count() const { return draft_.mesh.triangles.size(); }
  std::size_t list_size(std::size_t list) const {
    return std::array{draft_.points.size(), draft_.mesh.uvs.size(), draft_.mesh.normals.size()}[list];
  }

  /// Consecutive triangles of one material.
  struct Run {
    std::size_t first_triangle;
    std::size_t material;
  };

  Input& input_;
  Draft draft_;
  BigVector<glm::uvec3> strokes_;
  Lines seam_;
  std::string seam_text_;

  // One for each ObjBlock::List.
  std::array<BigVector<glm::uvec3>*, 3> triangles_{&draft_.mesh.triangles, &draft_.mesh.triangle_uvs,
                                                   &draft_.mesh.triangle_normals};
  std::array<std::size_t, 3> needed_{};
  std::array<Diagnostic, 3> highest_;

  std::vector<Reference> libraries_;
  std::unordered_set<std::string> library_names_;
  std::vector<Reference> material_names_{Reference{}};  ///< faces before any `usemtl` have the empty name
  std::unordered_map<std::string, std::size_t> material_indices_{{"", 0}};
  std::vector<Run> runs_{{0, 0}};
};

}  // namespace

Draft read_obj(Input& input, bool with_materials, SideFiles& side_files) {
  return ObjReader(input).read(with_materials, side_files);
}

}  // namespace raytrace
