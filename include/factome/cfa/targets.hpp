#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/contrast.hpp>
#include <factome/cfa/design.hpp>
#include <factome/cfa/small_matrices.hpp>
#include <factome/core/pick.hpp>
#include <factome/genome/names.hpp>
#include <string>
#include <vector>

// Designs from the names in a targets table.

namespace factome::cfa {

/// Each list of labels has one for each array.
struct Plan {
  std::string reference = {};  ///< The sample on most arrays, if empty.

  /// Such as "CP70 - A2780", "(CP70 + C30) / 2 - A2780", "resistance = C200 - CP70", or "CP70"
  /// for that sample less the reference. Without any, the only possible difference is tested, or
  /// if there are several, the confirmed factors.
  Names contrasts = {};
  std::vector<Names> batches = {};
  Matrix<double> covariates = {};  ///< Arrays x numbers to adjust for.
  Names replicates = {};           ///< Arrays of the same RNA share a label; "" for none.
  bool normalised = false;         ///< The ratios are free of dye bias, which is then not fitted.
};

namespace detail {

inline Names distinct(Names labels) {
  std::sort(labels.begin(), labels.end(), [](const std::string& a, const std::string& b) {
    return std::is_lt(genome::compare_names(a, b));
  });
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  return labels;
}

/// Arrays x levels.
inline Matrix<double> indicators(const Names& labels, const Names& levels) {
  Matrix<double> columns(std::ssize(labels), std::ssize(levels));
  for (Index cell = 0; cell < columns.size(); ++cell) {
    columns(cell) = labels[cell % columns.rows()] == levels[cell / columns.rows()] ? 1 : 0;
  }
  return columns;
}

/// Works on a column for every sample. The reference's is redundant, and is dropped at the end.
class DesignBuilder {
 public:
  /// @param cy3 Empty for one channel.
  DesignBuilder(const Names& cy5, const Names& cy3, const Plan& plan)
      : plan_(plan), two_colour_(!cy3.empty()) {
    Names all = cy5;
    all.insert(all.end(), cy3.begin(), cy3.end());
    samples_ = distinct(all);
    if (samples_.size() < 2) {
      check_.fail("the arrays hold no other sample than ", quoted_list(samples_),
                  ", so there is nothing to compare; name the samples or groups that differ");
    }
    reference_ = choose_reference(all);
    design_.effects = indicators(cy5, samples_);
    if (two_colour_) design_.effects -= indicators(cy3, samples_);
    design_.intercept = !two_colour_ || !plan.normalised;
    add_nuisance();
    add_replicates();
  }

  Design build() {
    design_.contrasts.resize(std::ssize(samples_), 0);
    for (const std::string& formula : plan_.contrasts) add_contrast(formula);
    if (plan_.contrasts.empty()) add_sole_contrast();
    Indices others = all_indices(std::ssize(samples_));
    others.erase(others.begin() + reference_);
    design_.effects = pick_columns(design_.effects, others);
    design_.contrasts = pick_rows(design_.contrasts, others);
    for (const Index sample : others) {
      design_.effect_names.push_back(text(samples_[sample], " - ", samples_[reference_]));
    }
    return design_;
  }

 private:
  [[nodiscard]] Index choose_reference(const Names& all) const {
    if (plan_.reference.empty()) {
      const Vector<double> uses = indicators(all, samples_).colwise().sum();
      return std::max_element(uses.begin(), uses.end()) - uses.begin();
    }
    const auto found = std::find(samples_.begin(), samples_.end(), plan_.reference);
    if (found == samples_.end()) {
      check_.fail("reference is \"", plan_.reference, "\", which no array holds; name one of ",
                  quoted_list(samples_));
    }
    return found - samples_.begin();
  }

  void check_count(std::string_view name, Index count) const {
    check_.one_each(name, count, design_.effects.rows(), "arrays");
  }

  void add_nuisance() {
    design_.nuisance.resize(design_.effects.rows(), 0);
    for (const Names& batch : plan_.batches) {
      check_count("a batch", std::ssize(batch));
      design_.nuisance = side_by_side(design_.nuisance, indicators(batch, distinct(batch)));
    }
    if (plan_.covariates.size() == 0) return;
    check_count("covariates", plan_.covariates.rows());
    check_.finite("covariates", plan_.covariates);
    design_.nuisance = side_by_side(design_.nuisance, plan_.covariates);
  }

  void add_replicates() {
    const Names& labels = plan_.replicates;
    if (!labels.empty()) check_count("replicates", std::ssize(labels));
    for (Index array = 0; array < std::ssize(labels); ++array) {
      const Index first = std::find(labels.begin(), labels.end(), labels[array]) - labels.begin();
      design_.replicates.push_back(labels[array].empty() ? array : first);
    }
  }

  [[nodiscard]] Vector<double> difference(Index sample, Index other) const {
    Vector<double> weights = Vector<double>::Zero(std::ssize(samples_));
    weights(sample) += 1;
    weights(other) -= 1;
    return weights;
  }

  [[nodiscard]] bool is_estimable(const Vector<double>& weights, bool batches = true,
                                  bool intercept = true) const {
    const Design design{design_.effects, weights, batches ? design_.nuisance : Matrix<double>(),
                        intercept && design_.intercept};
    return inestimable_contrasts(model_of(design)).empty();
  }

  [[nodiscard]] std::string obstacle(const Vector<double>& weights) const {
    if (is_estimable(weights, false)) {
      return "it cannot be told from the batches or covariates; adjust for fewer, or add arrays so"
             " that a batch holds both sides";
    }
    if (is_estimable(weights, false, false)) {
      return "no dye is swapped, so it cannot be told from dye bias; compare samples of one dye,"
             " add dye swaps or self-self arrays, or state that the ratios are normalised";
    }
    return "no chain of arrays links its samples; compare samples that share a reference";
  }

  void add(const std::string& name, const Vector<double>& weights) {
    const std::string place = text("contrast \"", name, '"');
    const Check check{place};
    if (!weights.allFinite() || weights.norm() == 0) {
      check.fail("its terms cancel or overflow; compare different samples");
    }
    if (std::abs(weights.sum()) > 1e-9 * weights.norm()) {
      check.fail("its weights add up to ", weights.sum(),
                 ", not 0; compare means, as in \"(A + B) / 2 - C\"");
    }
    if (!is_estimable(weights)) check.fail("cannot be estimated: ", obstacle(weights));
    Names& names = design_.contrast_names;
    if (std::find(names.begin(), names.end(), name) != names.end()) {
      check.fail("occurs twice; give each contrast once, and under a name of its own");
    }
    design_.contrasts = side_by_side(design_.contrasts, weights);
    names.push_back(name);
  }

  void add_difference(Index sample, Index other) {
    add(text(samples_[sample], " - ", samples_[other]), difference(sample, other));
  }

  void add_contrast(const std::string& formula) {
    const auto lone = std::find(samples_.begin(), samples_.end(), formula);
    if (lone != samples_.end()) {
      add_difference(lone - samples_.begin(), reference_);
      return;
    }
    // A sign of equality ends a label, unless it belongs to a sample's name.
    const std::size_t equals = formula.find('=');
    const auto spans_equals = [&](const std::string& name) {
      const std::size_t at = formula.find(name);
      return at <= equals && equals < at + name.size();
    };
    const bool labelled = equals != std::string::npos && equals > 0 &&
                          std::none_of(samples_.begin(), samples_.end(), spans_equals);
    add(labelled ? formula.substr(0, formula.find_last_not_of(' ', equals - 1) + 1) : formula,
        ContrastParser(std::string_view(formula).substr(labelled ? equals + 1 : 0), samples_)
            .weights());
  }

  /// If the design has one dimension, a difference along it: from the reference where possible.
  void add_sole_contrast() {
    const Index dimensions = orthonormal(model_of(design_)).effects.cols();
    if (dimensions > 1) return;
    Indices others = all_indices(std::ssize(samples_));
    std::rotate(others.begin(), others.begin() + reference_, others.begin() + reference_ + 1);
    for (const Index other : others) {
      for (const Index sample : others) {
        if (sample == other || !is_estimable(difference(sample, other))) continue;
        add_difference(sample, other);
        return;
      }
    }
    if (dimensions == 0) add_difference(others[1], reference_);  // Fails, and says why.
  }

  Check check_{"cfa::design"};
  const Plan& plan_;
  bool two_colour_;
  Names samples_;
  Index reference_ = 0;
  Design design_;
};

}  // namespace detail

/// The design of two-colour arrays, from the sample in each dye. There is an effect for every
/// sample but the reference, in the order of their names; loops need no common reference.
/// @throws InvalidInput for a contrast that cannot be read or estimated, and says why.
[[nodiscard]] inline Design hybridisation_design(const Names& cy5, const Names& cy3,
                                                 const Plan& plan = {}) {
  if (cy5.size() != cy3.size()) {
    Check{"cfa::design"}.fail("there are ", cy5.size(), " samples in Cy5 and ", cy3.size(),
                              " in Cy3; give both for each array");
  }
  return detail::DesignBuilder(cy5, cy3, plan).build();
}

/// The design of one-channel arrays or of RNA-seq, from the group of each sample.
/// @throws InvalidInput for a contrast that cannot be read or estimated, and says why.
[[nodiscard]] inline Design group_design(const Names& groups, const Plan& plan = {}) {
  return detail::DesignBuilder(groups, {}, plan).build();
}

}  // namespace factome::cfa
