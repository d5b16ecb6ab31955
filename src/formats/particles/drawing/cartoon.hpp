// Proteins and nucleic acids as ribbons along their backbones.
#pragma once

#include "canvas.hpp"

namespace raytrace::particles {

enum class Fold : std::uint8_t { coil, helix, sheet };

/// A residue in a strand.
struct Link {
  Residue residue;
  std::uint32_t trace;  ///< the atom that the ribbon passes
  Fold fold = Fold::coil;
};
using Strand = std::vector<Link>;

/// The unbroken runs of two or more residues, with their secondary structure, whatever the filter hides.
std::vector<Strand> find_strands(const Frame& frame);

/// Gives the strands' atoms a colour for each chain, or a rainbow along a single one.
void paint_chains(Frame& frame, std::span<const Strand> strands, Material material, Scene& scene);

/// Each residue has the colour of its trace atom, and is left out with that.
void draw_cartoon(const Frame& frame, std::span<const Strand> strands, const Material& material,
                  Canvas& canvas);

}  // namespace raytrace::particles
