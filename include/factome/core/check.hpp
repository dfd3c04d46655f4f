#pragma once
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/text.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace factome {

/// Bad data or an impossible option. The message gives the place, the cause and the remedy.
class InvalidInput : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Bad data in one sample. It carries the column, so that a caller who has names can use them.
class InvalidSample : public InvalidInput {
 public:
  /// @param where The start of the message, up to the cause.
  InvalidSample(const std::string& where, Index sample, std::string_view cause)
      : InvalidInput(text(where, " (counting from 1) ", cause)),
        sample_(sample),
        cause_length_(cause.size()) {}

  [[nodiscard]] Index sample() const { return sample_; }

  /// The message without the place.
  [[nodiscard]] std::string_view cause() const {
    const std::string_view whole = what();
    return whole.substr(whole.size() - cause_length_);
  }

 private:
  Index sample_;
  std::size_t cause_length_;
};

/// Bad data in one cell. It carries the row too.
class InvalidCell : public InvalidSample {
 public:
  InvalidCell(std::string_view place, Index feature, Index sample, std::string_view cause)
      : InvalidSample(text(place, ": at feature ", feature + 1, ", sample ", sample + 1), sample,
                      cause),
        feature_(feature) {}

  [[nodiscard]] Index feature() const { return feature_; }

 private:
  Index feature_;
};

/// Checks the arguments of one function, and names it in every message.
class Check {
 public:
  explicit Check(std::string_view place) : place_(place) {}

  template <Printable... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw InvalidInput(text(place_, ": ", parts...));
  }

  template <Printable... Parts>
  [[noreturn]] void fail_in(Index sample, const Parts&... parts) const {
    throw InvalidSample(text(place_, ": sample ", sample + 1), sample, text(parts...));
  }

  template <Printable... Parts>
  [[noreturn]] void fail_at(Index feature, Index sample, const Parts&... parts) const {
    throw InvalidCell(place_, feature, sample, text(parts...));
  }

  void in_range(std::string_view name, Index value, Index lowest, Index highest) const {
    if (value < lowest || value > highest) {
      fail(name, " is ", value, ", but must be between ", lowest, " and ", highest);
    }
  }

  void between(std::string_view name, double value, double lowest, double highest) const {
    if (std::isnan(value) || value < lowest || value > highest) {
      fail(name, " is ", value, ", but must be between ", lowest, " and ", highest);
    }
  }

  void at_least(std::string_view name, Index value, Index lowest) const {
    if (value < lowest) fail(name, " is ", value, ", but must be at least ", lowest);
  }

  void positive(std::string_view name, double value) const {
    if (!(value > 0)) fail(name, " is ", value, ", but must be above 0");
  }

  void non_negative(std::string_view name, double value) const {
    if (!std::isfinite(value) || value < 0) {
      fail(name, " is ", value, ", but must be finite and at least 0");
    }
  }

  /// @param items What there are `wanted` of, in the plural.
  void one_each(std::string_view name, Index count, Index wanted, std::string_view items) const {
    if (count != wanted)
      fail(name, " has ", count, " entries for ", wanted, ' ', items, "; give one for each");
  }

  void none_or_one_each(std::string_view name, Index count, Index wanted,
                        std::string_view items) const {
    if (count != 0) one_each(name, count, wanted, items);
  }

  void proportion(std::string_view name, double value) const { between(name, value, 0, 1); }

  template <RealMatrix Values>
  void finite(std::string_view name, const Values& values) const {
    if (!values.allFinite()) fail(name, " holds NaN or infinity, but must be finite");
  }

  /// NaN is a missing value, but infinity is a mistake.
  template <std::floating_point Scalar>
  void no_infinity(std::string_view name, const MatrixView<Scalar>& values) const {
    const auto is_infinite = [](Scalar x) {
      return std::abs(x) > std::numeric_limits<Scalar>::max();
    };
    for (Index sample = 0; sample < values.cols(); ++sample) {
      const Scalar* const first = values.col(sample).data();
      const Scalar* const last = first + values.rows();
      if (std::count_if(first, last, is_infinite) == 0) continue;  // A search is not vectorised.
      fail_at(std::find_if(first, last, is_infinite) - first, sample, name,
              " is infinite; mark it as missing, or add a floor before taking logarithms");
    }
  }

 private:
  std::string_view place_;
};

}  // namespace factome
