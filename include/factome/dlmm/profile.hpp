#pragma once
#include <cmath>
#include <compare>
#include <factome/core/matrix.hpp>
#include <vector>

namespace factome::dlmm {

/// Probes from `begin` up to but excluding `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] Index size() const { return end - begin; }
  auto operator<=>(const Range&) const = default;
};

namespace detail {

/// The sum and the number of observed values.
struct Totals {
  double sum = 0;
  double count = 0;
};

/// One sample's log2 ratios as prefix sums, which give any segment's likelihood in constant time.
class Profile {
 public:
  /// @param values NaN for missing, which includes every probe outside the chromosomes.
  explicit Profile(const Vector<double>& values) : before_(values.size() + 1) {
    for (Index probe = 0; probe < values.size(); ++probe) {
      const bool observed = !std::isnan(values(probe));
      const double value = observed ? values(probe) : 0;
      before_[probe + 1] = {before_[probe].sum + value, before_[probe].count + (observed ? 1 : 0)};
      squares_ += value * value;
    }
  }

  [[nodiscard]] Totals totals(Index begin, Index end) const {
    return {before_[end].sum - before_[begin].sum, before_[end].count - before_[begin].count};
  }

  [[nodiscard]] double observed() const { return before_.back().count; }
  [[nodiscard]] double squares() const { return squares_; }

 private:
  std::vector<Totals> before_;
  double squares_ = 0;
};

}  // namespace detail
}  // namespace factome::dlmm
