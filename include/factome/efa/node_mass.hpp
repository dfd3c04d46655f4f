#pragma once
#include <algorithm>
#include <factome/core/matrix.hpp>
#include <factome/efa/node_set.hpp>
#include <utility>
#include <vector>

namespace factome::efa::detail {

/// The posterior mass at each node, summed over the samples that have a given feature.
class NodeMass {
 public:
  explicit NodeMass(Index features) : absences_(features) {}

  void clear() {
    total_.setZero();
    incomplete_.clear();
    for (auto& absences : absences_) absences.clear();
  }

  void reserve(Index patches) {
    if (total_.size() < patches * patch_size) {
      resize_rows(total_, 2 * patches * patch_size);
    }
    nodes_ = patches * patch_size;
  }

  void add(const std::vector<Visit>& visits, double scale, const Indices& missing_features) {
    for (const Visit& visit : visits) {
      Patch::Map(&total_(visit.patch * patch_size)) += scale * visit.values;
    }
    if (missing_features.empty()) return;
    const Index begin = std::ssize(incomplete_);
    for (const Visit& visit : visits) incomplete_.push_back({scale * visit.values, visit.patch});
    for (const Index feature : missing_features) {
      absences_[feature].emplace_back(begin, std::ssize(incomplete_));
    }
  }

  /// Adds other samples' mass at the same nodes.
  void absorb(const NodeMass& other) {
    total_.topRows(other.nodes_) += other.total_.topRows(other.nodes_);
    if (other.incomplete_.empty()) return;
    const Index shift = std::ssize(incomplete_);
    incomplete_.insert(incomplete_.end(), other.incomplete_.begin(), other.incomplete_.end());
    for (std::size_t feature = 0; feature < absences_.size(); ++feature) {
      for (const auto& [begin, end] : other.absences_[feature])
        absences_[feature].emplace_back(shift + begin, shift + end);
    }
  }

  [[nodiscard]] bool lies_on(Index patch) const { return total_(patch * patch_size) > 0; }

  /// @param room Holds the result if some samples lack the feature.
  [[nodiscard]] const Matrix<double>& of_feature(Index feature, Matrix<double>& room) const {
    if (absences_[feature].empty()) return total_;
    room = total_.topRows(nodes_);
    for (const auto& [begin, end] : absences_[feature]) {
      for (Index visit = begin; visit < end; ++visit) {
        Patch::Map(&room(incomplete_[visit].patch * patch_size)) -= incomplete_[visit].values;
      }
    }
    return room;
  }

 private:
  Index nodes_ = 0;
  Matrix<double> total_{0, 1};
  std::vector<Visit> incomplete_;  ///< Of the samples that lack any feature.
  std::vector<std::vector<std::pair<Index, Index>>> absences_;  ///< Ranges of `incomplete_`.
};

}  // namespace factome::efa::detail
