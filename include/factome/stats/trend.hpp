#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/radix_sort.hpp>
#include <factome/stats/ladder.hpp>
#include <vector>

namespace factome::stats {

/// Smooths any number of variables along one covariate: means in up to 20 bins of equal counts,
/// joined by straight lines and flat beyond. A bin holds at least 200 items.
class Trend {
 public:
  /// Without a covariate, the trend is the mean.
  Trend() = default;

  /// @param covariate Finite.
  explicit Trend(const VectorView<double>& covariate) : places_(covariate.size()) {
    const Ladder edges(inner_edges(covariate));
    bins_ = edges.size() + 1;
    for (Index item = 0; item < covariate.size(); ++item) {
      places_[item].bin = places_[item].left = edges.at_most(covariate(item));
    }
    const Vector<double> centres = bin_means(covariate);
    for (Index item = 0; item < covariate.size(); ++item) {
      Place& place = places_[item];
      if (place.bin > 0 && covariate(item) < centres(place.bin)) --place.left;
      const double width = centres(place.left + 1) - centres(place.left);
      if (width > 0) place.share = std::max(0.0, (covariate(item) - centres(place.left)) / width);
    }
  }

  [[nodiscard]] bool is_flat() const { return bins_ == 1; }

  /// The trend of `values` at each item. NaN takes no part in it.
  [[nodiscard]] Vector<double> operator()(const VectorView<double>& values) const {
    if (places_.empty()) return Vector<double>::Constant(values.size(), mean(values));
    const Vector<double> means = bin_means(values);
    Vector<double> trend(values.size());
    for (Index item = 0; item < values.size(); ++item) {
      const Place& place = places_[item];
      trend(item) = means(place.left) + place.share * (means(place.left + 1) - means(place.left));
    }
    return trend;
  }

 private:
  struct Place {
    Index bin = 0;
    Index left = 0;    ///< The bin whose centre is next below.
    double share = 0;  ///< Of the way from there to the next centre.
  };

  static double mean(const VectorView<double>& values) {
    if (const double plain = values.mean(); !std::isnan(plain)) return plain;
    const auto absent = values.array().isNaN();
    return absent.select(0, values).sum() / static_cast<double>(values.size() - absent.count());
  }

  /// Tied items stay in one bin, and no bin is empty.
  static Vector<double> inner_edges(const VectorView<double>& covariate) {
    RadixSorter sorter;
    sorter.sort(span_of(covariate));
    const auto sorted = sorter.sorted();
    const Index bins = std::min(Index{20}, covariate.size() / 200);
    std::vector<double> edges;
    for (Index bin = 1; bin < bins; ++bin) {
      const double edge = sorted[bin * covariate.size() / bins];
      if (edge > (edges.empty() ? sorted.front() : edges.back())) edges.push_back(edge);
    }
    return Vector<double>::Map(edges.data(), std::ssize(edges));
  }

  /// The last mean is repeated. A bin without values takes the mean of all.
  [[nodiscard]] Vector<double> bin_means(const VectorView<double>& values) const {
    Vector<double> sums = Vector<double>::Zero(bins_);
    Vector<double> counts = sums;
    for (Index item = 0; item < values.size(); ++item) {
      if (std::isnan(values(item))) continue;
      sums(places_[item].bin) += values(item);
      counts(places_[item].bin) += 1;
    }
    Vector<double> means(bins_ + 1);
    for (Index bin = 0; bin < bins_; ++bin) {
      means(bin) = counts(bin) > 0 ? sums(bin) / counts(bin) : mean(values);
    }
    means(bins_) = means(bins_ - 1);
    return means;
  }

  std::vector<Place> places_;
  Index bins_ = 1;
};

}  // namespace factome::stats
