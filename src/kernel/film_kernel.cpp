// The entry to the kernel's work on the film. This file is compiled once for each instruction set.
#include "kernel.hpp"
#include "kernel/film/absorb.hpp"
#include "kernel/film/error.hpp"
#include "kernel/film/filter.hpp"

namespace raytrace::RAYTRACE_ISA {

extern const FilmKernel film_entry;
const FilmKernel film_entry{absorb, Canvas::floats_needed, estimate_errors, filter, read_guides};

}  // namespace raytrace::RAYTRACE_ISA
