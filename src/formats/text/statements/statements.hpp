// Every statement but those that steer the interpreter. A new one is a function and a row in a table: here,
// or for a shape in shape_statements.cpp.
#pragma once

#include <string_view>

#include "formats/text/state/batch.hpp"
#include "formats/text/state/context.hpp"
#include "formats/text/values/statement.hpp"

namespace raytrace::language {

/// Changes nothing but the batch, and that only once nothing can fail, so many can be read at once.
using ReadShape = void(Statement&, const Builder&, Batch&);
/// Offers the shapes' keywords to the statement. Null if none matches.
ReadShape* match_shape(Statement& s);

/// Runs alone, in the order of the file.
using ReadCommand = void(Statement&, Context&);
ReadCommand read_image, read_camera, read_sky, read_backdrop, read_sun, read_point, read_spot;
ReadCommand read_material, read_texture, read_plane, read_mesh_statement, read_instance, read_set, read_seed;
ReadCommand read_particles, read_function, read_lathe, read_extrude, read_tube, read_surface, read_implicit;
ReadCommand read_text, read_label, read_axes;

template <class Read>
struct Keyword {
  std::string_view word;
  Read* read;
};

inline constexpr Keyword<ReadCommand> command_keywords[] = {
    {"set", read_set},
    {"material", read_material},
    {"instance", read_instance},
    {"mesh", read_mesh_statement},
    {"plane", read_plane},
    {"texture", read_texture},
    {"image", read_image},
    {"camera", read_camera},
    {"sky", read_sky},
    {"backdrop", read_backdrop},
    {"sun", read_sun},
    {"point", read_point},
    {"spot", read_spot},
    {"seed", read_seed},
    {"particles", read_particles},
    {"function", read_function},
    {"lathe", read_lathe},
    {"extrude", read_extrude},
    {"tube", read_tube},
    {"surface", read_surface},
    {"implicit", read_implicit},
    {"text", read_text},
    {"label", read_label},
    {"axes", read_axes},
};

/// Offers a table's keywords to the statement. Null if none matches.
template <class Read, std::size_t count>
Read* match_keyword(Statement& s, const Keyword<Read> (&keywords)[count]) {
  for (const auto& keyword : keywords) {
    if (s.is(keyword.word)) return keyword.read;
  }
  return nullptr;
}

/// The values that every shape takes beside its own.
struct ShapeValues {
  explicit ShapeValues(const Builder& builder) : material(builder.library), outer_(builder.transform()) {}

  /// Offers their names to the statement, and reads the value of the one that matches.
  void read(Statement& s) {
    material.read(s);
    own_.read(s);
  }
  /// Its own, then that of the groups around it. Ask only once all values are read.
  const Transform& transform(const Statement& s) const {
    if (!own_.is_given()) return outer_;
    if (!whole_) whole_ = own_.within(outer_, s);
    return *whole_;
  }

  Placement own_placement(const Statement& s) const { return own_.within({}, s).placement; }
  const Transform& outer() const { return outer_; }

  MaterialValues material;

 private:
  const Transform& outer_;
  TransformValues own_;
  mutable std::optional<Transform> whole_;
};

/// Reads the name that `set` or `for` gives a value.
std::string read_variable_name(Statement& s);
/// A number, three numbers, an expression, a word or a text.
Variables::Variable read_variable_value(Statement& s, Variables& variables);

/// Each makes a file the whole scene. `style` holds the other values of its statement. They throw Error.
using ShowModel = void(const std::filesystem::path& path, Statement& style, Context&);
ShowModel show_mesh, show_particles;

}  // namespace raytrace::language
