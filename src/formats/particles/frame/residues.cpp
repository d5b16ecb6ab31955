#include "residues.hpp"

#include <algorithm>
#include <bit>
#include <gemmi/resinfo.hpp>

#include "formats/input/words.hpp"
#include "value.hpp"

namespace raytrace::particles {

Role role_of(double residue_name) {
  if (!is_word(residue_name)) return Role::ligand;
  const std::string name = word_of(residue_name);
  if (name.starts_with("TIP") || is_among(name, {"HOH", "DOD", "H2O", "WAT", "SOL", "SPC", "SPCE"}))
    return Role::water;
  // Force fields rename residues by their protons, and add a letter or a digit at a chain's ends.
  const auto is_amino_acid = [](const std::string& code) {
    return code.size() == 3 &&
           (gemmi::find_tabulated_residue(code).is_amino_acid() ||
            is_among(code, {"HID", "HIE", "HIP", "HSD", "HSE", "HSP", "CYX", "CYM", "ASH", "GLH", "LYN"}));
  };
  if (is_amino_acid(name.substr(0, 3)) || (name.size() == 4 && is_amino_acid(name.substr(1))))
    return Role::protein;
  const std::string stem =
      name.ends_with('3') || name.ends_with('5') ? name.substr(0, name.size() - 1) : name;
  const bool is_nucleic = gemmi::find_tabulated_residue(name).is_nucleic_acid() ||
                          is_among(stem, {"A", "C", "G", "U", "DA", "DC", "DG", "DT", "RA", "RC", "RG", "RU",
                                          "ADE", "CYT", "GUA", "THY", "URA"});
  return is_nucleic ? Role::nucleic : Role::ligand;
}

bool is_backbone(double atom_name, Role role) {
  if (!is_word(atom_name)) return false;
  const std::string name = word_of(atom_name);
  if (role == Role::protein) return is_among(name, {"N", "CA", "C", "O"});
  return role == Role::nucleic &&
         is_among(name, {"P", "OP1", "OP2", "O1P", "O2P", "O5'", "C5'", "C4'", "C3'", "O3'"});
}

std::vector<Residue> residues_of(std::span<const Site> sites) {
  const auto key = [&](std::size_t i) {  // as bits, so that two missing cells are alike
    return std::bit_cast<std::array<std::uint64_t, 3>>(
        std::array{sites[i].residue_name, sites[i].chain, sites[i].residue_number});
  };
  std::vector<Residue> residues;
  for (std::uint32_t i = 0; i < sites.size(); ++i) {
    if (i == 0 || key(i) != key(i - 1)) residues.push_back({i, i, role_of(sites[i].residue_name)});
    ++residues.back().end;
  }
  return residues;
}

}  // namespace raytrace::particles
