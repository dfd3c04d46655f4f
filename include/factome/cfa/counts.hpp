#pragma once
#include <cmath>
#include <factome/cfa/data.hpp>
#include <factome/core/check.hpp>
#include <factome/core/log2.hpp>
#include <factome/core/median.hpp>
#include <factome/core/pick.hpp>
#include <utility>

namespace factome::cfa {

/// A gene is kept if it has `min_reads` in `min_samples`.
struct CountFilter {
  double min_reads = 10;
  Index min_samples = 3;
};

struct Counts {
  Data data;
  Vector<double> size_factors;  ///< The depth of each sample.
};

namespace detail {

inline Indices expressed_genes(const Check& check, const Matrix<double>& reads,
                               const CountFilter& filter, int threads) {
  check.non_negative("min_reads", filter.min_reads);
  check.in_range("min_samples", filter.min_samples, 0, reads.cols());
  Indices samples(reads.rows());
  tiles::for_each_chunk(reads.rows(), threads, [&](tiles::Rows rows) {
    for (Index sample = 0; sample < reads.cols(); ++sample) {
      for (Index gene = rows.first; gene < rows.first + rows.count; ++gene) {
        if (reads(gene, sample) < 0) {
          check.fail_at(gene, sample, "the count is ", reads(gene, sample),
                        "; give counts, not their logarithms");
        }
        samples[gene] += reads(gene, sample) >= filter.min_reads ? 1 : 0;
      }
    }
  });
  Indices genes = all_indices(reads.rows());
  std::erase_if(genes, [&](Index gene) { return samples[gene] < filter.min_samples; });
  if (genes.size() < 3) {
    check.fail("min_reads is ", filter.min_reads, ", which only ", genes.size(), " genes reach in ",
               filter.min_samples, " samples; lower it, or give raw counts");
  }
  return genes;
}

/// Each sample's median ratio to the geometric mean, over the genes that are counted in all.
inline Vector<double> size_factors(const Check& check, const Matrix<double>& reads, int threads) {
  const auto logs = [&](Index sample, tiles::Rows rows) {
    Vector<double> values = reads.col(sample).segment(rows.first, rows.count);
    for (double& value : values) value = value > 0 ? value : missing_value<>;
    take_log2(column_of(values, 0));
    return values;
  };
  Vector<double> typical = Vector<double>::Zero(reads.rows());
  tiles::for_each_chunk(reads.rows(), threads, [&](tiles::Rows rows) {
    for (Index sample = 0; sample < reads.cols(); ++sample)
      typical.segment(rows.first, rows.count) += logs(sample, rows);
  });
  typical /= static_cast<double>(reads.cols());
  if (typical.array().isNaN().all()) {
    check.fail("no gene has reads in every sample, so their depths cannot be compared;",
               " leave out the shallowest samples, or give normalised log2 values");
  }
  Vector<double> sizes(reads.cols());
  parallel_each(reads.cols(), threads, [&](Index sample) {
    const Vector<double> differences = logs(sample, {0, reads.rows()}) - typical;
    sizes(sample) = std::exp2(median({differences.begin(), differences.end()}));
  });
  return sizes;
}

inline Counts from_counts(Matrix<double> reads, const CountFilter& filter, int threads) {
  const Check check{"cfa::counts"};
  check_values(check, reads, threads);
  const Index input_genes = reads.rows();
  const Indices genes = expressed_genes(check, reads, filter, threads);
  if (std::ssize(genes) < input_genes) reads = pick_rows(reads, genes, threads);
  const Vector<double> sizes = size_factors(check, reads, threads);
  parallel_each(reads.cols(), threads, [&](Index sample) {
    reads.col(sample) = reads.col(sample).array() / sizes(sample) + 1;
    take_log2(column_of(reads, sample));
  });
  Data data = from_one_channel(check, std::move(reads), threads);
  data.genes = pick(genes, data.genes);
  data.input_genes = input_genes;
  return {std::move(data), sizes};
}

}  // namespace detail

/// RNA-seq counts, as log2(count / size factor + 1).
/// @param reads Genes x samples, NaN for missing.
template <InputMatrix Values>
[[nodiscard]] Counts counts(Values&& reads, const CountFilter& filter = {},
                            const Execution& execution = {}) {
  return detail::from_counts(detail::owned(std::forward<Values>(reads)), filter, execution.threads);
}

}  // namespace factome::cfa
