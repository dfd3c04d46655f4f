#pragma once
#include <array>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <string_view>

namespace factome::efa {

/// Calls are coded as in CGHcall and GISTIC: -2 double loss, -1 loss, 0 normal, 1 gain, and
/// 2 amplification, or with six states 2 double gain and 3 amplification.
inline constexpr int loss = -1;
inline constexpr int normal = 0;
inline constexpr int gain = 1;
inline constexpr int lowest_call = -2;
inline constexpr int highest_call = 3;

/// The calls that a data set tells apart: all from `lowest` to `highest`.
struct States {
  int lowest = loss;
  int highest = gain;

  /// Normal is the reference and has no parameters; the other states are numbered by `slot`.
  [[nodiscard]] constexpr Index aberrant() const { return highest - lowest; }
  [[nodiscard]] constexpr Index slot(int call) const { return call - lowest - (call > 0 ? 1 : 0); }
  [[nodiscard]] constexpr int call(Index slot) const {
    const int code = lowest + static_cast<int>(slot);
    return code < 0 ? code : code + 1;
  }

  [[nodiscard]] constexpr bool contains(int call) const {
    return call >= lowest && call <= highest;
  }

  [[nodiscard]] constexpr std::string_view name(int call) const {
    constexpr std::array<std::string_view, 6> names{"double_loss", "loss",        "normal",
                                                    "gain",        "double_gain", "amplification"};
    return call > gain && call == highest ? names.back() : names.at(call - lowest_call);
  }

  bool operator==(const States&) const = default;
};

namespace detail {

inline constexpr int max_aberrant_states = highest_call - lowest_call;

inline void check_states(const Check& check, States states) {
  check.in_range("states.lowest", states.lowest, lowest_call, normal);
  check.in_range("states.highest", states.highest, normal, highest_call);
  if (states.aberrant() == 0) check.fail("states holds only normal; add a loss or a gain");
}

inline void check_aberrant_call(const Check& check, States states, int call) {
  check.in_range("call", call, states.lowest, states.highest);
  if (call == normal) check.fail("normal is the reference state; ask for a loss or a gain");
}

}  // namespace detail
}  // namespace factome::efa
