#pragma once
#include <algorithm>
#include <factome/core/quadrature.hpp>
#include <factome/efa/lattice.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/pass.hpp>
#include <factome/efa/product_grid.hpp>
#include <variant>

namespace factome::efa::detail {

/// Runs passes over the data with the quadrature that the options select.
class Integrator {
 public:
  Integrator(const Data& data, Index factors, const Integration& integration, int threads = 1)
      : pass_(data, factors, threads), rule_(choose_rule(integration)) {}

  /// With a fixed grid of any one-dimensional rule.
  Integrator(const Data& data, Index factors, const Rule& line)
      : pass_(data, factors), rule_(ProductGrid(pass_, line, Nodes::fixed)) {}

  const Pass& run(const MatrixView<double>& coefficients, Derivatives derivatives) {
    pass_.begin(coefficients, derivatives);
    std::visit([&](auto& rule) { rule.integrate(pass_); }, rule_);
    return pass_;
  }

  /// True if the last pass must be repeated, on better nodes.
  bool refine() {
    auto* const lattice = std::get_if<Lattice>(&rule_);
    if (lattice == nullptr) return false;
    const bool too_coarse = lattice->refine(pass_);
    if (!outgrows(*lattice, too_coarse)) return too_coarse;
    rule_.emplace<ProductGrid>(pass_, gauss_hermite_rule(adaptive_points), Nodes::adaptive);
    return true;
  }

  /// The loss and the posteriors at fixed parameters.
  const Pass& run_accurately(const MatrixView<double>& coefficients) {
    run(coefficients, Derivatives::none);
    while (refine()) run(coefficients, Derivatives::none);
    return pass_;
  }

  [[nodiscard]] const Pass& last_pass() const { return pass_; }

 private:
  /// For each factor, in place of a lattice. With two factors a sample then has as many patches.
  static constexpr Index adaptive_points = patch_size;

  using AnyRule = std::variant<Lattice, ProductGrid>;

  [[nodiscard]] AnyRule choose_rule(const Integration& integration) const {
    if (uses_lattice(integration, pass_.factors())) return Lattice(pass_);
    return ProductGrid(pass_, gauss_hermite_rule(points_per_factor(integration, pass_.factors())),
                       integration.nodes);
  }

  /// Thousands of features make posteriors narrow and nearly normal. Samples then share few nodes
  /// of a lattice and need ever more, while nodes that follow their shape only get better.
  [[nodiscard]] bool outgrows(const Lattice& lattice, bool too_coarse) const {
    if (too_coarse && (lattice.is_at_its_finest() || pass_.patches_per_sample() > 150)) return true;
    const Data& data = pass_.data();
    // Few features, however great their weight, cut sharp edges, for which a lattice is better.
    const auto has_many = [&](Index sample) {
      return data.features - std::ssize(data.missing[sample]) >= 200;
    };
    return lattice.patches() > (adaptive_points + 2) * std::ssize(data.informative) &&
           data.weights.sum() >= 2000 &&
           std::all_of(data.informative.begin(), data.informative.end(), has_many);
  }

  Pass pass_;
  AnyRule rule_;
};

}  // namespace factome::efa::detail
