// What atoms are to a biologist.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace raytrace::particles {

enum class Role : std::uint8_t { ligand, protein, nucleic, water };

/// By the names of the Protein Data Bank, Amber, GROMACS and CHARMM. Ions count as ligands.
Role role_of(double residue_name);
bool is_backbone(double atom_name, Role role);

/// An atom's cells in the columns name, resname, chain and resid.
struct Site {
  double name, residue_name, chain, residue_number;
};

/// Consecutive atoms.
struct Residue {
  std::uint32_t first, end;
  Role role;
};

std::vector<Residue> residues_of(std::span<const Site> sites);

}  // namespace raytrace::particles
