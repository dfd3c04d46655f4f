#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/median.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/special.hpp>
#include <factome/stats/ranks.hpp>
#include <map>
#include <string_view>

// Tests of a score of each sample against what else is known of the samples.

namespace factome::stats {

/// The statistic and the p-value are NaN where there is nothing to compare.
struct ScoreTest {
  Index samples = 0;
  double statistic = missing_value<>;
  double p = missing_value<>;

  /// Spearman's correlation; for groups the share of the ranks' variance between them; for
  /// survival an estimate of the log hazard ratio of the higher scores, (O - E) / V.
  double effect = missing_value<>;
};

/// Kruskal and Wallis's test, corrected for ties; for two groups that of Wilcoxon, Mann and
/// Whitney.
/// @param groups Equal numbers for the samples of one group.
[[nodiscard]] inline ScoreTest kruskal_wallis(const VectorView<double>& scores,
                                              const VectorView<double>& groups) {
  Check{"stats::kruskal_wallis"}.in_range("the number of groups given", groups.size(),
                                          scores.size(), scores.size());
  const Eigen::ArrayXd centred = ranks(scores).array() - static_cast<double>(scores.size() + 1) / 2;
  std::map<double, std::pair<double, double>> sums;
  for (Index sample = 0; sample < scores.size(); ++sample) {
    auto& [sum, count] = sums[groups(sample)];
    sum += centred(sample);
    count += 1;
  }
  if (sums.size() < 2 || centred.isZero(0)) return {scores.size()};
  double between = 0;
  for (const auto& [group, sum] : sums) between += sum.first * sum.first / sum.second;
  const double share = between / centred.square().sum();
  const double statistic = static_cast<double>(scores.size() - 1) * share;
  return {scores.size(), statistic,
          chi_squared_tail(statistic, static_cast<double>(sums.size() - 1)), share};
}

/// Two-sided, by the t distribution; but never below 2 / n!, which few samples cannot pass.
[[nodiscard]] inline ScoreTest spearman_test(const VectorView<double>& scores,
                                             const VectorView<double>& values) {
  const double correlation = spearman(scores, values);
  if (scores.size() < 3 || std::isnan(correlation)) return {scores.size()};
  const auto df = static_cast<double>(scores.size() - 2);
  const double t = correlation * std::sqrt(df / std::max(1e-300, 1 - correlation * correlation));
  return {scores.size(), t,
          std::max(f_tail(t * t, 1, df), 2 / std::tgamma(std::min(df + 3, 170.0))), correlation};
}

/// The log-rank test of two groups.
/// @param events, in_group 1 for a death and 0 for censoring; 1 for the second group and 0 for the
/// first.
[[nodiscard]] inline ScoreTest log_rank(const VectorView<double>& times,
                                        const VectorView<double>& events,
                                        const VectorView<double>& in_group) {
  const Check check{"stats::log_rank"};
  check.in_range("the number of events given", events.size(), times.size(), times.size());
  check.in_range("the number of groups given", in_group.size(), times.size(), times.size());
  const Indices order = descending_order(times);
  double excess = 0;
  double variance = 0;
  double group_at_risk = 0;
  for (Index at_risk = 0; at_risk < times.size();) {
    const double time = times(order[at_risk]);
    double deaths = 0;
    do {
      const Index sample = order[at_risk++];
      group_at_risk += in_group(sample);
      deaths += events(sample);
      excess += events(sample) * in_group(sample);
    } while (at_risk < times.size() && times(order[at_risk]) == time);
    const auto all = static_cast<double>(at_risk);
    const double share = group_at_risk / all;
    excess -= deaths * share;
    if (at_risk > 1) variance += deaths * share * (1 - share) * (all - deaths) / (all - 1);
  }
  if (variance == 0) return {times.size()};
  return {times.size(), excess * excess / variance, chi_squared_tail(excess * excess / variance, 1),
          excess / variance};
}

/// Something known of each sample; NaN where it is not.
struct Attribute {
  enum class Kind : std::uint8_t { groups, numbers, survival };

  Kind kind = Kind::numbers;
  Vector<double> values;       ///< Groups, numbers or times.
  Vector<double> events = {};  ///< For survival.
};

[[nodiscard]] constexpr std::string_view test_name(Attribute::Kind kind) {
  if (kind == Attribute::Kind::groups) return "kruskal-wallis";
  return kind == Attribute::Kind::numbers ? "spearman" : "log-rank";
}

/// The test that suits the attribute, on the samples that have both. Survival is compared between
/// the scores above their median and the rest; or, if the median is also the highest, below it.
[[nodiscard]] inline ScoreTest test_score(const VectorView<double>& scores,
                                          const Attribute& attribute) {
  const bool survival = attribute.kind == Attribute::Kind::survival;
  const Check check{"stats::test_score"};
  check.in_range("the number of scores", scores.size(), attribute.values.size(),
                 attribute.values.size());
  if (survival)
    check.in_range("the number of events", attribute.events.size(), scores.size(), scores.size());
  Indices known = all_indices(scores.size());
  std::erase_if(known, [&](Index sample) {
    return std::isnan(scores(sample) + attribute.values(sample) +
                      (survival ? attribute.events(sample) : 0));
  });
  if (known.empty()) return {};
  const Vector<double> x = pick_rows(scores, known);
  const Vector<double> y = pick_rows(attribute.values, known);
  if (!survival)
    return attribute.kind == Attribute::Kind::groups ? kruskal_wallis(x, y) : spearman_test(x, y);
  const double middle = median({x.begin(), x.end()});
  const Vector<double> high = (x.array() > middle || x.array() == x.maxCoeff()).cast<double>();
  return log_rank(y, pick_rows(attribute.events, known), high);
}

}  // namespace factome::stats
