#pragma once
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
  Integrator(const Data& data, Index factors, const Integration& integration)
      : pass_(data, factors), rule_(choose_rule(pass_, integration)) {}

  /// With a fixed grid of any one-dimensional rule.
  Integrator(const Data& data, Index factors, const Rule& line)
      : pass_(data, factors), rule_(ProductGrid(pass_, line, Nodes::fixed)) {}

  const Pass& run(const MatrixView<double>& coefficients, Derivatives derivatives) {
    pass_.begin(coefficients, derivatives);
    std::visit([&](auto& rule) { rule.integrate(pass_); }, rule_);
    return pass_;
  }

  /// True if the last pass was too coarse; the next one will be finer.
  bool refine() {
    auto* const lattice = std::get_if<Lattice>(&rule_);
    if (lattice == nullptr || !lattice->refine(pass_)) return false;
    // Tens of thousands of features make posteriors like needles. A lattice covers those with
    // ever more nodes, while nodes that follow their shape only get better.
    if (lattice->is_at_its_finest() || pass_.patches_per_sample() > 150) {
      rule_.emplace<ProductGrid>(pass_, gauss_hermite_rule(16), Nodes::adaptive);
    }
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
  using AnyRule = std::variant<Lattice, ProductGrid>;

  static AnyRule choose_rule(const Pass& pass, const Integration& integration) {
    if (uses_lattice(integration, pass.factors())) return Lattice(pass);
    return ProductGrid(pass, gauss_hermite_rule(points_per_factor(integration, pass.factors())),
                       integration.nodes);
  }

  Pass pass_;
  AnyRule rule_;
};

}  // namespace factome::efa::detail
