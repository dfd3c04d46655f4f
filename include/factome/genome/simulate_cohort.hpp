#pragma once
#include <array>
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/random.hpp>
#include <factome/genome/gene_set.hpp>
#include <factome/genome/segments.hpp>
#include <vector>

namespace factome::genome {

struct CohortOptions {
  Index genes = 2200;  ///< Spread over 22 chromosomes.
  Index samples = 80;
  Index sets = 40;
  double noise = 0.5;  ///< Of log2 expression.
  std::uint64_t seed = 1;
};

/// A study as users download it, with the truth.
struct SimulatedCohort {
  Annotation genes;
  Segments segments;
  Matrix<double> expression;  ///< Log2, genes x the samples of `segments`.
  std::vector<GeneSet>
      sets;  ///< Expression in the first, "driven", follows the share of altered arms.
  std::vector<bool> unstable;  ///< These tumours gain and lose many arms.
  Vector<double> days;         ///< Those with the first amplicon die sooner.
  std::vector<bool> dead;
  Indices drivers;  ///< The middle genes of three amplicons and a deletion. They respond most.
};

namespace detail {

inline constexpr Index simulated_chromosomes = 22;
inline constexpr std::int64_t simulated_gene_spacing = 40'000;

struct Focus {
  Index chromosome;  ///< Counting from 0.
  double share;      ///< Of the tumours.
  double height;
};

inline constexpr std::array<Focus, 4> simulated_foci{
    {{16, 0.3, 2.0}, {7, 0.2, 1.6}, {10, 0.15, 1.8}, {8, 0.2, -1.4}}};

/// One tumour's copy number at each gene: whole arms, and foci of a tenth of a chromosome at most.
inline Vector<double> simulate_genome(Index per_chromosome, bool unstable, Random& random) {
  Vector<double> levels = Vector<double>::Zero(simulated_chromosomes * per_chromosome);
  const Index arm = per_chromosome / 2;
  for (Index number = 0; number < 2 * simulated_chromosomes; ++number) {
    if (random.uniform() > (unstable ? 0.3 : 0.03)) continue;
    levels.segment(number * arm, arm)
        .setConstant((number % 3 == 0 ? -1 : 1) * (0.35 + 0.2 * random.uniform()));
  }
  for (const Focus& focus : simulated_foci) {
    if (random.uniform() > focus.share) continue;
    const Index before = 1 + random.below(per_chromosome / 20);
    const Index after = 1 + random.below(per_chromosome / 20);
    levels.segment(focus.chromosome * per_chromosome + 3 * arm / 2 - before, before + 1 + after)
        .setConstant(focus.height * (0.8 + 0.4 * random.uniform()));
  }
  return levels;
}

inline void add_simulated_segments(const Vector<double>& levels, Index sample, Random& random,
                                   SimulatedCohort& cohort) {
  const std::vector<Locus>& loci = cohort.genes.loci;
  const double offset = 0.05 * random.normal();
  for (Index first = 0, last = 0; first < levels.size(); first = ++last) {
    while (last + 1 < levels.size() && levels(last + 1) == levels(first) &&
           loci[last + 1].chromosome == loci[first].chromosome)
      ++last;
    cohort.segments.rows.push_back(
        {sample,
         {loci[first].chromosome, loci[first].start, loci[last].end},
         std::rint(1e4 * (levels(first) + offset + 0.015 * random.normal())) / 1e4,
         20 * static_cast<double>(last - first + 1)});
  }
}

}  // namespace detail

[[nodiscard]] inline SimulatedCohort simulate_cohort(const CohortOptions& options = {}) {
  const Check check{"genome::simulate_cohort"};
  check.in_range("genes", options.genes, 440, 200'000);
  check.in_range("samples", options.samples, 3, 100'000);
  check.in_range("sets", options.sets, 1, 100'000);
  check.between("noise", options.noise, 0, 10);
  Random random(options.seed, key_of("genome::simulate_cohort"));
  const Index per_chromosome = options.genes / (2 * detail::simulated_chromosomes) * 2;
  const Index genes = per_chromosome * detail::simulated_chromosomes;
  SimulatedCohort cohort{.genes = {},
                         .segments = {},
                         .expression = Matrix<double>(genes, options.samples),
                         .sets = {},
                         .unstable = {},
                         .days = Vector<double>(options.samples),
                         .dead = {},
                         .drivers = {}};
  Vector<double> slopes(genes);
  for (Index gene = 0; gene < genes; ++gene) {
    const std::int64_t start = 1 + detail::simulated_gene_spacing * (gene % per_chromosome);
    cohort.genes.ids.push_back(text("gene", gene + 1));
    cohort.genes.loci.push_back({text(gene / per_chromosome + 1), start, start + 20'000});
    cohort.genes.symbols.push_back(text("G", gene + 1));
    slopes(gene) = random.uniform() < 0.5 ? 0.3 + 0.5 * random.uniform() : 0;
  }
  for (const detail::Focus& focus : detail::simulated_foci) {
    const Index driver = cohort.drivers.emplace_back(focus.chromosome * per_chromosome +
                                                     3 * (per_chromosome / 2) / 2);
    cohort.genes.symbols[driver] = text("DRIVER", cohort.drivers.size());
    slopes(driver) = 1.8;
  }
  Vector<double> driven = Vector<double>::Zero(genes);
  for (Index set = 0; set < options.sets; ++set) {
    GeneSet& added =
        cohort.sets.emplace_back(GeneSet{set == 0 ? "driven" : text("set", set), "simulated", {}});
    const Indices order = random.permutation(genes);
    for (Index member = set == 0 ? 40 : 15 + random.below(35); member-- > 0;) {
      added.members.push_back(cohort.genes.symbols[order[member]]);
      if (set == 0) driven(order[member]) = 3;
    }
  }
  const Vector<double> means = 8 + 1.5 * random.normals(genes, 1).array();
  for (Index sample = 0; sample < options.samples; ++sample) {
    cohort.segments.samples.push_back(text("tumour", sample + 1));
    cohort.unstable.push_back(random.uniform() < 0.5);
    const Vector<double> levels =
        detail::simulate_genome(per_chromosome, cohort.unstable.back(), random);
    detail::add_simulated_segments(levels, sample, random, cohort);
    const double altered =
        static_cast<double>((levels.array() != 0).count()) / static_cast<double>(genes);
    cohort.expression.col(sample) = means + slopes.cwiseProduct(levels) + altered * driven +
                                    options.noise * random.normals(genes, 1);
    const double lifetime =
        random.exponential() * (levels(cohort.drivers.front()) > 1 ? 400 : 2000);
    const double follow_up = 1000 + 2000 * random.uniform();
    cohort.days(sample) = std::ceil(std::min(lifetime, follow_up));
    cohort.dead.push_back(lifetime < follow_up);
  }
  return cohort;
}

}  // namespace factome::genome
