#pragma once
#include <factome/core/check.hpp>


namespace factome::cfa {

/// A fault of one whole array. It carries the column, so that a caller who has names can use them.
class InvalidArray : public InvalidInput {
 public:
  /// @param cause A string literal.
  InvalidArray(Index array, const char* cause)
      : InvalidInput(text("cfa: array ", array + 1, " (counting from 1) ", cause)),
        array_(array),
        cause_(cause) {}

  [[nodiscard]] Index array() const { return array_; }
  [[nodiscard]] const char* cause() const { return cause_; }

 private:
  Index array_;
  const char* cause_;
};

}  // namespace factome::cfa
