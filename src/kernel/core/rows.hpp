// Reading a table's rows into lanes.
#pragma once

#include <utility>

#include "kernel/data/table.hpp"
#include "lanes/math.hpp"

namespace raytrace::RAYTRACE_ISA {

using namespace kernel;

/// A column's bits, which become whichever type the row declares.
struct Cell {
  Float value;

  RAYTRACE_INLINE operator Float() const { return value; }
  RAYTRACE_INLINE operator Int() const { return bits_as_int(value); }
};

template <template <class> class Row, class Read, std::size_t... column>
RAYTRACE_INLINE Row<Float> read_columns(const Table<Row>& table, Read read,
                                        std::index_sequence<column...> /*columns*/) {
  return {Cell{read(table.cells + column * table.stride)}...};
}

template <template <class> class Row, class Read>
RAYTRACE_INLINE Row<Float> read_columns(const Table<Row>& table, Read read) {
  return read_columns(table, read, std::make_index_sequence<column_count<Row>>{});
}

/// The same row in every lane.
template <template <class> class Row>
RAYTRACE_INLINE Row<Float> one_row(const Table<Row>& table, int row) {
  return read_columns(table, [row](const float* column) { return Float(column[row]); });
}

/// Consecutive rows, one in each lane.
template <template <class> class Row>
RAYTRACE_INLINE Row<Float> rows_from(const Table<Row>& table, int row) {
  return read_columns(table, [row](const float* column) { return load(column + row); });
}

/// Each masked lane's own row. The mask is not empty. The other lanes get some row of the table.
template <template <class> class Row>
RAYTRACE_INLINE Row<Float> fetch(const Table<Row>& table, Int rows, Mask mask) {
  // Gathering is slow, and is needed only when the lanes disagree in a table too long for one register.
  rows = keep(mask, rows);
  if (table.size <= lane_count) {
    return read_columns(table, [rows](const float* column) { return permute(load(column), rows); });
  }
  const Int common = first_of(mask, rows);
  if (none(mask & ~equal(rows, common))) return one_row(table, first(common));
  return read_columns(table, [rows](const float* column) { return gather(column, rows); });
}

}  // namespace raytrace::RAYTRACE_ISA
