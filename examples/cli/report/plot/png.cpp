#include "report/plot/png.hpp"

#include <zlib.h>

#include <new>
#include <string_view>

namespace factome::cli::report {

namespace {

std::string big_endian(std::size_t value) {
  std::string bytes;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(value >> shift);
  return bytes;
}

const Bytef* bytes_of(const std::string& data) {
  return reinterpret_cast<const Bytef*>(data.data());
}

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body + big_endian(crc32_z(0, bytes_of(body), body.size()));
}

std::string deflated(const std::string& data) {
  uLongf size = compressBound(data.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, bytes_of(data), data.size(),
                Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  packed.resize(size);
  return packed;
}

std::string base64(const std::string& data) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string encoded;
  for (std::size_t first = 0; first < data.size(); first += 3) {
    std::size_t bits = 0;
    for (std::size_t place = first; place < first + 3; ++place)
      bits = bits << 8U | (place < data.size() ? bytes_of(data)[place] : 0U);
    for (std::size_t digit = 0; digit < 4; ++digit)
      encoded += first + digit <= data.size() ? digits[bits >> (18 - 6 * digit) & 63U] : '=';
  }
  return encoded;
}

}  // namespace

std::string data_url(const Picture& picture) {
  std::string rows;
  for (std::size_t row = 0; row < picture.height; ++row)
    rows += '\0' + picture.pixels.substr(row * picture.width, picture.width);  // 0: no filter.
  const std::string eight_bit_palette{8, 3, 0, 0, 0};
  return "data:image/png;base64," +
         base64("\x89PNG\r\n\x1a\n" +
                chunk("IHDR",
                      big_endian(picture.width) + big_endian(picture.height) + eight_bit_palette) +
                chunk("PLTE", picture.palette) + chunk("IDAT", deflated(rows)) + chunk("IEND", ""));
}

}  // namespace factome::cli::report
