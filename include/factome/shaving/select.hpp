#pragma once
#include <algorithm>
#include <cstdint>
#include <factome/core/gram.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/random.hpp>
#include <factome/core/subspace.hpp>
#include <factome/core/symmetric_eigen.hpp>
#include <factome/shaving/loop.hpp>
#include <optional>
#include <utility>

// The selection of one cluster: supervision, the loop and the choice of a size.

namespace factome::shaving::detail {

enum class Use : std::uint8_t { shuffle, permutation, resample };

inline Random stream(const Options& options, Use use, Index cluster, Index item) {
  return Random(options.seed, static_cast<std::uint64_t>(item),
                static_cast<std::uint64_t>(cluster) << 8U | static_cast<std::uint64_t>(use));
}

/// An orthonormal basis of the centred outcome; a variable that adds nothing gives zeros.
inline Matrix<double> outcome_basis(const Matrix<double>& outcome) {
  Matrix<double> variables = outcome.transpose();
  const Vector<double> means = row_means<double>(variables);
  fill_and_centre<double>(variables, means, true);
  Matrix<double> centred = variables.transpose();
  for (Index variable = 0; variable < centred.cols(); ++variable) {
    const bool constant = centred.col(variable).norm() <= 1e-12 * std::abs(means(variable));
    if (constant) centred.col(variable).setZero();
  }
  return orthonormalise(centred);
}

/// P + sqrt(1 - supervision) (I - P), where P projects on the basis.
inline Matrix<double> emphasis(const Matrix<double>& basis, double supervision) {
  const double rest = std::sqrt(1 - supervision);
  Matrix<double> weights = (1 - rest) * times_thin(basis, basis.transpose());
  for (Index sample = 0; sample < weights.rows(); ++sample) weights(sample, sample) += rest;
  return weights;
}

/// Each block times `small`.
template <std::floating_point Scalar>
Stack<Scalar> transformed(const Stack<Scalar>& stack, const Matrix<double>& small, int threads) {
  Stack<Scalar> product{large_matrix<Scalar>(stack.genes(), stack.blocks * small.cols(), threads),
                        stack.blocks};
  for (Index block = 0; block < stack.blocks; ++block) {
    const tiles::Padded<Scalar> part = tiles::centred_product<Scalar>(
        stack.block(block), Vector<Scalar>::Zero(stack.width()), small, threads);
    parallel_each(small.cols(), threads_for(part.values.size(), pass_grain, threads),
                  [&](Index column) {
                    product.block(block).col(column) = part.values.col(column).head(part.rows);
                  });
  }
  return product;
}

/// What the loop shaves, if that is not the stack itself.
template <std::floating_point Scalar>
std::optional<Stack<Scalar>> working_copy(const Stack<Scalar>& stack, const Matrix<double>& basis,
                                          const Options& options, int threads) {
  std::optional<Stack<Scalar>> copy;
  if (options.supervised())
    copy = transformed(stack, emphasis(basis, options.supervision), threads);
  if (!is_reduced(options.procedure, stack.width())) return copy;
  const Stack<Scalar>& wide = copy ? *copy : stack;
  Matrix<double> both = gram(wide.block(0), threads);
  if (wide.blocks == 2) both += gram(wide.block(1), threads);
  return transformed(wide, leading_eigen(both, most_patterns, threads).vectors, threads);
}

/// All that a selection depends on besides the data.
struct Setting {
  const Options& options;
  Matrix<double> basis;  ///< Of the outcome.
  Index replicate = 0;   ///< 0 for all samples, and from 1 for resamples.
  Index cluster = 0;
  Vector<double> shuffled_measures = {};  ///< For each round, if the size is automatic.
};

/// In terms of the rows of the stack.
struct Selection {
  Indices members;
  Vector<double> signs;
  Matrix<double> projections;
  Path path;
};

/// The round that leaves the cluster.
inline Index deciding_round(std::vector<Round>& rounds, const Vector<double>& shuffled_measures) {
  if (shuffled_measures.size() == 0) return std::ssize(rounds) - 1;
  Vector<double> leads(shuffled_measures.size());
  for (Index round = 0; round < leads.size(); ++round) {
    rounds[round].shuffled_measure = shuffled_measures(round);
    leads(round) = rounds[round].measure - shuffled_measures(round);
  }
  return descending_order(leads).front();
}

inline Selection survivors(Path path, Index round, Matrix<double> projections) {
  Indices members = all_indices(projections.rows());
  std::erase_if(members, [&](Index gene) { return path.rounds_survived[gene] <= round; });
  Vector<double> values(std::ssize(members));
  for (Index place = 0; place < values.size(); ++place) {
    values(place) = strength(projections, members[place], Score::joint);
  }
  members = pick(members, descending_order(values));
  for (Index place = 0; place < values.size(); ++place)
    values(place) = sign_of(projections, members[place]);
  // A direction has no sign of its own. Most members go with it, or else the strongest does.
  if (2 * values.sum() + values(0) < 0) {
    values *= -1;
    projections *= -1;
  }
  return {std::move(members), std::move(values), std::move(projections), std::move(path)};
}

/// A run of the loop, before a size is chosen.
template <std::floating_point Scalar>
struct Shaved {
  std::optional<Stack<Scalar>> working;  ///< See `working_copy`.
  Path path;
};

/// @param gram Of the stack, if it is known.
template <std::floating_point Scalar>
Shaved<Scalar> run_loop(const Stack<Scalar>& stack, const Rule<Scalar>& rule,
                        const Setting& setting, int threads, Monitor& monitor,
                        Matrix<double> gram = {}) {
  auto copy = working_copy(stack, setting.basis, setting.options, threads);
  Path path = shave(copy ? *copy : stack, rule, setting.options, threads, monitor,
                    copy ? Matrix<double>() : std::move(gram));
  return {std::move(copy), std::move(path)};
}

template <std::floating_point Scalar>
Selection selection_of(const Stack<Scalar>& stack, Shaved<Scalar> shaved, const Setting& setting) {
  const Stack<Scalar>& working = shaved.working ? *shaved.working : stack;
  const Index round = deciding_round(shaved.path.rounds, setting.shuffled_measures);
  Matrix<double> projections = std::move(shaved.path.projections);
  if (round > 0 && setting.options.procedure.refit)
    projections = project<Scalar>(working.values, working.blocks, shaved.path.directions[round]);
  return survivors(std::move(shaved.path), round, std::move(projections));
}

/// Of a fixed size, or by the shuffled measures that the setting has.
template <std::floating_point Scalar>
Selection select(const Stack<Scalar>& stack, const Rule<Scalar>& rule, const Setting& setting,
                 int threads, Monitor& monitor, Matrix<double> gram = {}) {
  return selection_of(stack, run_loop(stack, rule, setting, threads, monitor, std::move(gram)),
                      setting);
}

}  // namespace factome::shaving::detail
