#pragma once
#include <concepts>
#include <cstdint>
#include <factome/core/bytes.hpp>
#include <factome/core/random.hpp>
#include <factome/farms/frozen.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// The stored form of a frozen model; docs/farms.md gives the layout. Every later release must
// open it, so a change to `transfer` or to the order of an enumeration needs a new version.

namespace factome::farms {

inline constexpr std::string_view model_signature = "factome farms model\n";
inline constexpr std::int64_t model_format = 1;

namespace detail {

template <class Type>
concept WholeNumber = std::integral<Type> || std::is_enum_v<Type>;

template <class Type>
concept Resizable = requires(Type& list) { list.resize(Index{0}); };

template <class Type, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<Type>, Plain>;

template <class Type>
concept Archive = requires(Type& archive, double& value) { archive.field(value); };

template <Archive Stream, class... Fields>
void fields(Stream& stream, Fields&... values) {
  (stream.field(values), ...);
}

template <Archive Stream, MaybeConst<genome::Cell> Cell>
void transfer(Stream& stream, Cell& cell) {
  fields(stream, cell.x, cell.y);
}

template <Archive Stream, MaybeConst<SetFit> Set>
void transfer(Stream& stream, Set& set) {
  fields(stream, set.var_z, set.call, set.flat, set.converged, set.iterations);
}

/// One list of the fields serves both writing and reading.
template <Archive Stream, MaybeConst<FrozenModel> Model>
void transfer(Stream& stream, Model& model) {
  auto& [chain, chip, calibration, linear, probe_effects, sets] = model;
  fields(stream, chain.background, chain.normalisation, chain.pm_correction, chain.summary,
         chain.floor, chain.scale_to);
  fields(stream, chip.type, chip.width, chip.height, chip.sets, chip.sizes, chip.pm, chip.mm);
  fields(stream, calibration.pm_target, calibration.mm_target, calibration.mean);
  fields(stream, linear.levels, linear.centres, linear.weights, probe_effects, sets);
}

struct ModelWriter {
  std::string bytes{model_signature};

  template <std::semiregular Value>
  void field(const Value& value) {
    if constexpr (std::floating_point<Value> || std::same_as<Value, char>) {
      store(bytes, value);
    } else if constexpr (WholeNumber<Value>) {
      store(bytes, static_cast<std::int64_t>(value));
    } else if constexpr (Resizable<Value>) {
      field(std::ssize(value));
      for (const auto& item : value) field(item);
    } else {
      transfer(*this, value);
    }
  }
};

struct ModelReader {
  ByteReader<> bytes;

  template <std::semiregular Value>
  void field(Value& value) {
    if constexpr (std::floating_point<Value> || std::same_as<Value, char>) {
      value = bytes.next<Value>();
    } else if constexpr (WholeNumber<Value>) {
      value = static_cast<Value>(bytes.next<std::int64_t>());
    } else if constexpr (Resizable<Value>) {
      const auto count = bytes.next<std::int64_t>();
      ByteReader<>(bytes).take(count, "a list", std::same_as<Value, std::string> ? 1 : 8);
      value.resize(count);
      for (auto& item : value) field(item);
    } else {
      transfer(*this, value);
    }
  }
};

}  // namespace detail

/// The bytes of a model file, the same on every platform.
[[nodiscard]] inline std::string to_bytes(const FrozenModel& model) {
  detail::check_model(Check{"farms::to_bytes"}, model);
  detail::ModelWriter writer;
  detail::fields(writer, model_format, model);
  store(writer.bytes, key_of(writer.bytes));
  return std::move(writer.bytes);
}

/// @param origin What to call the bytes in a message.
/// @throws InvalidInput unless they are a whole model of a known format.
[[nodiscard]] inline FrozenModel model_from_bytes(std::string_view bytes,
                                                  const std::string& origin) {
  const Check check{origin};
  if (!bytes.starts_with(model_signature))
    check.fail("is not a frozen FARMS model; give a file that factome saved");
  detail::ModelReader reader{{bytes, check}};
  reader.bytes.seek(std::ssize(model_signature));
  if (const auto format = reader.bytes.next<std::int64_t>(); format != model_format) {
    check.fail("has model format ", format, ", and this factome reads format ", model_format,
               "; use a newer factome");
  }
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
  if (key_of(body) != load<std::uint64_t>(&bytes[body.size()]))
    check.fail("is cut short or damaged, as its checksum shows; copy the file again");
  FrozenModel model;
  reader.field(model);
  detail::check_model(check, model);
  return model;
}

}  // namespace factome::farms
