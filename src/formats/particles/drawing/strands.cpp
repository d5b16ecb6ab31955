// Backbones and their secondary structure, from the alpha carbons alone.
#include "bonds.hpp"
#include "cartoon.hpp"

namespace raytrace::particles {
namespace {

std::optional<std::uint32_t> trace_atom(const Frame& frame, const Residue& residue) {
  if (residue.role != Role::protein && residue.role != Role::nucleic) return std::nullopt;
  const double name = word_value(residue.role == Role::protein ? "CA" : "C4'");
  for (std::uint32_t i = residue.first; i < residue.end; ++i) {
    if (frame.sites[i].name == name) return i;
  }
  return std::nullopt;
}

bool follows(const Link& last, const Link& next, const Frame& frame) {
  const double longest_step = next.residue.role == Role::protein ? 4.4 : 8;
  return last.residue.role == next.residue.role &&
         glm::distance(frame.spheres[last.trace].center, frame.spheres[next.trace].center) < longest_step;
}

/// By the distances among five residues in a row, as Zhang and Skolnick (2005) do.
Fold fold_around(std::span<const Link> five, const Frame& frame) {
  const auto fits = [&](std::array<double, 3> distances, double slack) {
    for (int gap = 2; gap <= 4; ++gap) {
      for (int i = 0; i + gap < 5; ++i) {
        const double distance =
            glm::distance(frame.spheres[five[i].trace].center, frame.spheres[five[i + gap].trace].center);
        if (std::abs(distance - distances[gap - 2]) > slack) return false;
      }
    }
    return true;
  };
  return fits({5.45, 5.18, 6.37}, 1.7) ? Fold::helix : fits({6.4, 10.2, 13}, 1.6) ? Fold::sheet : Fold::coil;
}

/// A straight stretch is part of a sheet only if another lies beside it.
void drop_lone_stretches(std::vector<Strand>& strands, const Frame& frame) {
  std::vector<Link*> straight;
  std::vector<Sphere> traces;
  for (Strand& strand : strands) {
    for (Link& link : strand) {
      if (link.fold != Fold::sheet) continue;
      straight.push_back(&link);
      traces.push_back({frame.spheres[link.trace].center, 0, {0, 1}});
      link.fold = Fold::coil;
    }
  }
  constexpr std::array reach{5.7 / 2};
  for (const Bond& pair : find_bonds(traces, reach)) {
    if (straight[pair.from] + 1 != straight[pair.to])
      straight[pair.from]->fold = straight[pair.to]->fold = Fold::sheet;
  }
}

/// Runs too short to count become coil.
void tidy_folds(Strand& strand) {
  for (std::size_t i = 1; i + 1 < strand.size(); ++i) {
    if (strand[i - 1].fold == Fold::sheet && strand[i + 1].fold == Fold::sheet) strand[i].fold = Fold::sheet;
  }
  for (auto first = strand.begin(), end = first; first != strand.end(); first = end) {
    end = std::find_if(first, strand.end(), [&](const Link& link) { return link.fold != first->fold; });
    if (end - first >= (first->fold == Fold::helix ? 4 : 3)) continue;
    for (auto link = first; link != end; ++link) link->fold = Fold::coil;
  }
}

void find_folds(Strand& strand, const Frame& frame) {
  for (std::size_t i = 2; i + 2 < strand.size() && strand[0].residue.role == Role::protein; ++i) {
    const Fold fold = fold_around(std::span(strand).subspan(i - 2, 5), frame);
    for (std::size_t k = i - 1; k <= i + 1 && fold != Fold::coil; ++k) strand[k].fold = fold;
  }
}

}  // namespace

std::vector<Strand> find_strands(const Frame& frame) {
  std::vector<Strand> strands;
  for (const Residue& residue : residues_of(frame.sites)) {
    const auto trace = trace_atom(frame, residue);
    if (!trace) continue;
    const Link link{residue, *trace};
    if (strands.empty() || !follows(strands.back().back(), link, frame)) strands.emplace_back();
    strands.back().push_back(link);
  }
  std::erase_if(strands, [](const Strand& strand) { return strand.size() < 2; });
  for (Strand& strand : strands) find_folds(strand, frame);
  drop_lone_stretches(strands, frame);
  for (Strand& strand : strands) tidy_folds(strand);
  return strands;
}

}  // namespace raytrace::particles
