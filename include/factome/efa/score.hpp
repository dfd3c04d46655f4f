#pragma once
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/efa/calls.hpp>
#include <factome/efa/integrator.hpp>
#include <factome/efa/model.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/posterior.hpp>

namespace factome::efa {

/// Scores samples, old or new, under a fitted model. The calls have the model's features in the
/// model's order, and may lack states that the model has.
/// @throws InvalidInput if the features differ in number, or the model lacks a state.
template <std::floating_point Scalar>
[[nodiscard]] Posterior<Scalar> score(const Model<Scalar>& model, const Calls<Scalar>& calls,
                                      const Integration& integration = {}) {
  const Check check{"efa::score"};
  detail::check_model(check, model);
  detail::check_integration(check, integration, model.factors());
  check.at_least("the number of samples", calls.samples(), 1);
  if (calls.features() != model.features()) {
    check.fail("the calls have ", calls.features(), " features and the model ", model.features(),
               "; give the model's features in its order, with NaN for those not measured");
  }

  Calls<double> widened{model.states,
                        Matrix<double>::Zero(model.coefficients.rows(), calls.samples()),
                        calls.observed};
  for (Index slot = 0; slot < calls.states.aberrant(); ++slot) {
    const int call = calls.states.call(slot);
    if (model.states.contains(call)) {
      widened.slot(model.states.slot(call)) = calls.slot(slot).template cast<double>();
    } else if (!calls.slot(slot).isZero(0)) {
      check.fail("the calls include ", calls.states.name(call),
                 ", which the model lacks; merge it with the next state, or fit with these states");
    }
  }
  const detail::Data data(widened, model.weights.template cast<double>(),
                          Vector<double>::Ones(model.features()));
  detail::Integrator integrator(data, model.factors(), integration);
  return detail::cast<Scalar>(
      detail::posterior_of(integrator.run_accurately(model.coefficients.template cast<double>())));
}

}  // namespace factome::efa
