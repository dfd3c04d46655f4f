#pragma once
#include <cstdint>
#include <factome/core/bytes.hpp>
#include <factome/io/affymetrix/scan.hpp>
#include <map>
#include <string>

// CEL files of the Command Console, in its generic "Calvin" container.

namespace factome::io::detail {

inline constexpr std::string_view calvin_signature = "\x3B\x01";
using CalvinReader = ByteReader<std::endian::big>;

/// The names that matter here are ASCII, stored as UTF-16.
inline std::string low_bytes(std::string_view wide) {
  std::string narrow;
  for (std::size_t at = 1; at < wide.size(); at += 2) narrow += wide[at];
  return before_padding(narrow);
}

inline std::map<std::string, std::string_view> calvin_parameters(CalvinReader& file) {
  std::map<std::string, std::string_view> values;
  for (auto count = file.next<std::int32_t>(); count > 0; --count) {
    const std::string name = low_bytes(file.counted("a name", 2));
    values[name] = file.counted("a value");
    file.counted("a type", 2);
  }
  return values;
}

inline Cel calvin_header(CalvinReader& file) {
  const std::string kind = before_padding(file.counted("the data type"));
  if (kind != "affymetrix-calvin-intensity") {
    file.check().fail(
        "holds \"", kind.substr(0, 60),
        "\" and not intensities, as a CHP file of results does; give the CEL file of the scan");
  }
  file.counted("the file id");
  file.counted("the time", 2);
  file.counted("the locale", 2);
  auto parameters = calvin_parameters(file);
  const auto side = [&](const char* name) {
    return CalvinReader(parameters[name], file.check()).next<std::int32_t>();
  };
  return {low_bytes(parameters["affymetrix-array-type"]), side("affymetrix-cel-cols"),
          side("affymetrix-cel-rows")};
}

/// Reads the data set at the reader's place, and moves to the next.
inline void read_calvin_data_set(CalvinReader& file, Cel& cel) {
  constexpr auto order = std::endian::big;
  constexpr std::int8_t float_column = 6;
  const Index first_row = file.next<std::uint32_t>();
  const Index next_set = file.next<std::uint32_t>();
  const std::string name = low_bytes(file.counted("a name", 2));
  calvin_parameters(file);
  Index row_size = 0;
  bool floats = true;
  for (auto columns = file.next<std::uint32_t>(); columns > 0; --columns) {
    file.counted("a name", 2);
    floats = file.next<std::int8_t>() == float_column && floats;
    row_size += file.next<std::int32_t>();
  }
  const Index rows = file.next<std::uint32_t>();
  const Index header_end = file.offset();
  file.seek(first_row);
  const std::string_view records = file.take(rows, name, row_size);
  if (name == "Intensity" && floats && row_size == 4)
    cel.intensities = decode_intensities<order>(records, row_size);
  if (name == "Mask") cel.masked = decode_cells<order>(records);
  if (name == "Outlier") cel.outliers = decode_cells<order>(records);
  // Going forwards only, no offset can make a loop. The last one may point past the end.
  file.seek(std::min(std::max({header_end, file.offset(), next_set}), file.size()));
}

inline Cel parse_calvin_cel(std::string_view bytes, const std::string& name) {
  CalvinReader file(bytes, Check{name});
  file.take(std::ssize(calvin_signature) + 4, "the signature and the number of groups");
  const Index first_group = file.next<std::uint32_t>();
  Cel cel = calvin_header(file);
  file.seek(first_group + 4);
  const Index first_set = file.next<std::uint32_t>();
  const auto sets = file.next<std::int32_t>();
  file.seek(first_set);
  for (int set = 0; set < sets; ++set) read_calvin_data_set(file, cel);
  check_cell_count(file.check(), cel, cel.intensities.size());
  return cel;
}

}  // namespace factome::io::detail
