#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <vector>

namespace factome::stats {

/// Items are numbered from 0, and the cluster that merge k makes is number items + k.
struct Dendrogram {
  struct Merge {
    Index left;
    Index right;
    double height;
  };
  std::vector<Merge> merges;

  [[nodiscard]] Index items() const { return std::ssize(merges) + 1; }

  /// The items under a cluster, in the order in which a drawing has no crossings.
  [[nodiscard]] Indices leaves(Index cluster) const {
    Indices order;
    for (Indices open{cluster}; !open.empty();) {
      const Index next = open.back();
      open.pop_back();
      if (next < items()) {
        order.push_back(next);
      } else {
        open.insert(open.end(), {merges[next - items()].right, merges[next - items()].left});
      }
    }
    return order;
  }

  [[nodiscard]] Indices leaves() const { return leaves(2 * items() - 2); }

  /// Each item's cluster among `count`, numbered from 0 in the order of their first items.
  [[nodiscard]] Indices cut(Index count) const {
    Check{"stats::Dendrogram::cut"}.in_range("the number of clusters", count, 1, items());
    Indices roots = all_indices(2 * items() - count);
    for (Index cluster = std::ssize(roots) - 1; cluster >= items(); --cluster) {
      roots[merges[cluster - items()].left] = roots[merges[cluster - items()].right] =
          roots[cluster];
    }
    Indices numbers(roots.size(), -1);
    Indices labels;
    for (Index item = 0, next = 0; item < items(); ++item) {
      if (numbers[roots[item]] < 0) numbers[roots[item]] = next++;
      labels.push_back(numbers[roots[item]]);
    }
    return labels;
  }
};

/// Ward's clustering, which takes the distances as squared already (R's "ward.D").
/// @param distances Symmetric and finite.
[[nodiscard]] inline Dendrogram ward(Matrix<double> distances) {
  const Check check{"stats::ward"};
  const Index count = distances.rows();
  check.in_range("the number of columns", distances.cols(), std::max(count, Index{1}), count);
  check.finite("distances", distances);
  distances.diagonal().setConstant(infinity);
  Indices clusters = all_indices(count);
  Eigen::ArrayXd sizes = Eigen::ArrayXd::Ones(count);
  Indices nearest(count);
  Vector<double> gaps(count);
  for (Index item = 0; item < count; ++item)
    gaps(item) = distances.col(item).minCoeff(&nearest[item]);

  Dendrogram tree;
  while (tree.items() < count) {
    Index first = 0;
    const double height = gaps.minCoeff(&first);
    const Index a = std::min(first, nearest[first]);
    const Index b = std::max(first, nearest[first]);
    tree.merges.push_back(
        {std::min(clusters[a], clusters[b]), std::max(clusters[a], clusters[b]), height});
    clusters[a] = count + std::ssize(tree.merges) - 1;
    const Vector<double> merged = ((sizes(a) + sizes) * distances.col(a).array() +
                                   (sizes(b) + sizes) * distances.col(b).array() - sizes * height) /
                                  (sizes(a) + sizes(b) + sizes);
    sizes(a) += sizes(b);
    distances.col(a) = distances.row(a) = merged;
    distances.col(b).setConstant(infinity);
    distances.row(b).setConstant(infinity);
    gaps(b) = infinity;
    // A merger never comes nearer than the nearer of its parts, so only these can change.
    for (Index item = 0; item < count; ++item) {
      if (gaps(item) < infinity && (item == a || nearest[item] == a || nearest[item] == b))
        gaps(item) = distances.col(item).minCoeff(&nearest[item]);
    }
  }
  return tree;
}

}  // namespace factome::stats
