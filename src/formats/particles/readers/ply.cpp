// The vertices of a PLY file, with each of their properties as a column.
#include "formats/ply/reader.hpp"
#include "readers.hpp"

namespace raytrace::particles {

bool read_ply(Input& input, Collector* collector) {
  if (collector == nullptr) return false;
  ply::Reader reader(input);
  const ply::Element* vertices = reader.header().find("vertex");
  if (vertices == nullptr) reader.fail("the file has no element 'vertex'");

  Layout layout;
  layout.subject = Subject::scan;
  layout.expected_rows = vertices->count;
  for (const auto& property : vertices->properties) {
    layout.columns.emplace_back(property.is_list() ? "" : property.name);
  }
  // Channels of other types run to 1 or to 255, as their writer pleases.
  const auto red = vertices->find({"red", "r", "diffuse_red"});
  if (red && vertices->properties[*red].type == ply::Type::uint8) layout.color_scale = 255;
  collector->begin(std::move(layout), input);

  const std::size_t width = vertices->properties.size();
  reader.read([&](const ply::Rows& rows) {
    if (rows.element != vertices) return;
    Batch batch = collector->new_batch(rows.size);
    for (std::size_t row = 0; row < rows.size; ++row) {
      const RowFault fault = batch.add({&rows.cells[row * width], width});
      if (fault) reader.fail(rows, row, fault.message);
    }
    collector->keep(batch);
  });
  return false;
}

}  // namespace raytrace::particles
