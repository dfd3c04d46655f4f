#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <factome/core/check.hpp>
#include <string>
#include <string_view>

namespace factome {

template <class Type>
concept Number = std::integral<Type> || std::floating_point<Type>;

template <Number Value, std::endian Order = std::endian::little>
[[nodiscard]] Value load(const char* first) {
  std::array<char, sizeof(Value)> bytes{};
  std::memcpy(bytes.data(), first, bytes.size());
  if constexpr (Order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<Value>(bytes);
}

/// In little-endian order.
template <Number Value>
void store(char* out, Value value) {
  auto bytes = std::bit_cast<std::array<char, sizeof(Value)>>(value);
  if constexpr (std::endian::native != std::endian::little)
    std::reverse(bytes.begin(), bytes.end());
  std::memcpy(out, bytes.data(), bytes.size());
}

template <Number Value>
void store(std::string& out, Value value) {
  out.resize(out.size() + sizeof(Value));
  store(&out[out.size() - sizeof(Value)], value);
}

/// Reads a binary file in memory. No count or offset in it can lead outside.
template <std::endian Order = std::endian::little>
class ByteReader {
 public:
  ByteReader(std::string_view bytes, const Check& check) : bytes_(bytes), check_(check) {}

  /// The next `count` records of `size` bytes.
  std::string_view take(std::int64_t count, std::string_view what, std::int64_t size = 1) {
    const std::int64_t left = std::ssize(bytes_) - at_;
    if (count < 0 || size < 0 || (size > 0 && count > left / size)) {
      check_.fail("is cut short or damaged: at byte ", at_, " it calls for ", count, " x ", size,
                  " bytes of ", what, ", but ", left, " are left; download or copy the file again");
    }
    at_ += count * size;
    taken_ += count * size;
    return bytes_.substr(at_ - count * size, count * size);
  }

  template <Number Value>
  Value next() {
    return load<Value, Order>(&take(1, "a number", sizeof(Value)).front());
  }

  /// A 32-bit count, and then that many records.
  std::string_view counted(std::string_view what, std::int64_t size = 1) {
    return take(next<std::int32_t>(), what, size);
  }

  void seek(std::int64_t offset) {
    at_ = 0;
    take(offset, "data before an offset");
    taken_ -= offset;
  }

  [[nodiscard]] std::int64_t offset() const { return at_; }
  [[nodiscard]] std::int64_t size() const { return std::ssize(bytes_); }
  /// All bytes read so far, of which offsets may repeat some.
  [[nodiscard]] std::int64_t taken() const { return taken_; }
  [[nodiscard]] const Check& check() const { return check_; }

 private:
  std::string_view bytes_;
  Check check_;
  std::int64_t at_ = 0;
  std::int64_t taken_ = 0;
};

}  // namespace factome
