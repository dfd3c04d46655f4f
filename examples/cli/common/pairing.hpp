#pragma once
#include <algorithm>
#include <factome/genome/pairing_check.hpp>
#include <factome/genome/probe_matching.hpp>
#include <factome/genome/sample_matching.hpp>
#include <string>

#include "common/assays.hpp"
#include "common/run.hpp"

// Joins copy number and expression by name, and checks the join from the data.

namespace factome::cli {

struct Join {
  Indices columns;             ///< Of expression, for each sample of copy number; -1 for none.
  Indices probes;              ///< For each gene; -1 for none.
  genome::PairingCheck check;  ///< For the samples that have a partner.
};

/// The places that hold an index, not -1.
inline Indices found(const Indices& places) {
  Indices kept = all_indices(std::ssize(places));
  std::erase_if(kept, [&](Index place) { return places[place] < 0; });
  return kept;
}

inline Indices join_samples(Run& run, const Assay& copy_number, const Assay& expression) {
  Indices columns = genome::pair_samples({expression.samples, expression.file},
                                         {copy_number.samples, copy_number.file});
  const Indices paired = found(columns);
  if (paired.size() < 3) {
    genome::refuse_transposed({expression.rows.ids, expression.file},
                              {copy_number.samples, copy_number.file});
    genome::refuse_transposed({copy_number.rows.ids, copy_number.file},
                              {expression.samples, expression.file});
    Check{expression.file}.fail("shares ", paired.size(), " samples with ", copy_number.file,
                                ", but needs 3; its own are ", genome::examples(expression.samples),
                                " and the others ", genome::examples(copy_number.samples),
                                "; use the same names in both files");
  }
  const Names only_rna =
      genome::absent_from(pick(expression.samples, pick(columns, paired)), expression.samples);
  const Names only_dna =
      genome::absent_from(pick(copy_number.samples, paired), copy_number.samples);
  if (!only_rna.empty())
    run.warn(text(only_rna.size(), " samples have expression but no copy number (",
                  genome::examples(only_rna), ')'));
  if (!only_dna.empty())
    run.warn(text(only_dna.size(), " samples have copy number but no expression (",
                  genome::examples(only_dna), ')'));
  run.summary("matched")["samples"] = {{"paired", paired.size()},
                                       {"without_expression", only_dna},
                                       {"without_copy_number", only_rna}};
  return columns;
}

inline Indices join_genes(Run& run, const Assay& copy_number, const Assay& expression,
                          double reach) {
  Indices probes = genome::probes_of_genes(expression.rows, copy_number.rows, reach);
  const std::size_t matched = found(probes).size();
  if (matched == 0) {
    Check{expression.file}.fail("no gene (", genome::examples(expression.rows.ids),
                                ") has a probe (", genome::examples(copy_number.rows.ids),
                                "); give their positions with --genes and --probes");
  }
  if (matched < probes.size()) {
    run.warn(text(probes.size() - matched, " of ", probes.size(),
                  " genes have no probe of their name or within --max-distance"));
  }
  run.summary("matched")["genes_with_a_probe"] = matched;
  compare_builds(run, {copy_number.file, copy_number.rows.loci},
                 {expression.file, expression.rows.loci});
  return probes;
}

inline void review_pairing(Run& run, const genome::PairingCheck& check, const Names& samples,
                           Index genes) {
  Json verdicts = Json::object();
  Names doubtful;
  Names swapped;
  for (Index sample = 0; const genome::SamplePairing& pairing : check.samples) {
    const std::string& own = samples[sample++];
    Json& count = verdicts[std::string(name(pairing.verdict))];
    count = count.is_null() ? 1 : count.get<Index>() + 1;
    if (pairing.verdict == genome::Pairing::doubtful) doubtful.push_back(own);
    if (pairing.verdict == genome::Pairing::swapped) swapped.push_back(own);
  }
  run.summary("matched")["pairing_check"] = {{"median_gene_correlation", check.gene_correlation},
                                             {"samples", verdicts},
                                             {"doubtful", doubtful},
                                             {"swapped", swapped}};
  if (genes < genome::genes_to_judge) return;
  if (check.gene_correlation < 0.03 && (doubtful.size() + swapped.size()) * 2 > samples.size()) {
    run.warn(text("expression does not follow copy number (median correlation ",
                  check.gene_correlation,
                  "); check the names of the samples and the positions of the genes"));
    return;
  }
  if (!swapped.empty()) {
    run.warn(text(swapped.size(), " samples fit each other's expression best, in pairs (",
                  genome::examples(swapped), "); check whether they are swapped"));
  }
  if (!doubtful.empty()) {
    run.warn(text(doubtful.size(), " samples fit another's expression better than their own (",
                  genome::examples(doubtful),
                  "); that is common on noisy arrays, but check their names"));
  }
}

/// Tests from the data whether the samples that `joined` pairs belong together.
inline genome::PairingCheck check_pairs(Run& run, const Assay& copy_number, const Assay& expression,
                                        const Join& joined) {
  const Indices samples = found(joined.columns);
  const Indices genes = found(joined.probes);
  const Matrix<double> dna =
      pick(copy_number.values, pick(joined.probes, genes), samples, run.threads());
  const Matrix<double> rna =
      pick(expression.values, genes, pick(joined.columns, samples), run.threads());
  auto check = genome::check_pairing(dna, rna, run.execution("Checking the pairs").threads);
  run.stage("Joining");
  review_pairing(run, check, pick(copy_number.samples, samples), std::ssize(genes));
  return check;
}

inline Join join(Run& run, const Assay& copy_number, const Assay& expression, double reach) {
  run.stage("Joining");
  Join joined{join_samples(run, copy_number, expression),
              join_genes(run, copy_number, expression, reach),
              {}};
  joined.check = check_pairs(run, copy_number, expression, joined);
  return joined;
}

/// Both kinds of data for the same genes and samples.
struct PairedGenes {
  Matrix<double> copy_number;
  Matrix<double> expression;
  genome::Annotation
      genes;  ///< With their probes' positions and symbols where they lack their own.
  Names samples;
};

/// Leaves out samples that lack either kind, and genes without a probe that `place_probes` keeps.
inline PairedGenes read_paired_genes(Run& run, const AssayFiles& files) {
  Assay copy_number = read_copy_number(run, files);
  Assay expression = read_expression(run, files);
  const Indices labels = place_probes(run, files, copy_number.rows);
  Join joined = join(run, copy_number, expression, files.reach);
  for (Index& probe : joined.probes) {
    if (probe >= 0 && !labels.empty() && labels[probe] < 0) probe = -1;
  }
  const Indices samples = found(joined.columns);
  const Indices genes = found(joined.probes);
  const Indices probes = pick(joined.probes, genes);
  return {
      rearranged(std::move(copy_number.values), probes, samples, run.threads()),
      rearranged(std::move(expression.values), genes, pick(joined.columns, samples), run.threads()),
      genome::completed(genome::pick(expression.rows, genes), copy_number.rows, probes),
      pick(copy_number.samples, samples)};
}

}  // namespace factome::cli
