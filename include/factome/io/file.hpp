#pragma once
#include <zlib.h>

#include <cerrno>
#include <factome/core/check.hpp>
#include <factome/io/limits.hpp>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace factome::io {

using Path = std::filesystem::path;

namespace detail {

struct CloseFile {
  void operator()(gzFile file) const { gzclose(file); }
};

using FileHandle = std::unique_ptr<gzFile_s, CloseFile>;

inline std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace detail

/// The bytes of a plain or gzipped file.
class InputFile {
 public:
  explicit InputFile(const Path& path) : name_(path.string()), file_(gzopen(name_.c_str(), "rb")) {
    if (!file_)
      Check{name_}.fail("cannot be opened (", detail::system_reason(), "); check the path");
    gzbuffer(file_.get(), 1U << 16);
  }

  /// Returns how many bytes were read: fewer than asked for only at the end.
  std::size_t read(std::span<char> bytes) {
    const std::size_t known = ahead_.copy(bytes.data(), bytes.size());
    ahead_.erase(0, known);
    return known + fetch(bytes.subspan(known));
  }

  /// The next 64 bytes, or all that are left, without consuming them.
  std::string peek() {
    std::string start(64, '\0');
    start.resize(read(start));
    ahead_ = start;
    return start;
  }

  /// All that is left.
  std::string read_all(std::size_t most_bytes) {
    std::error_code no_size;
    const std::uintmax_t stored = std::filesystem::file_size(name_, no_size);
    const std::uintmax_t inflation = gzdirect(file_.get()) != 0 ? 1 : 4;
    std::string bytes;
    for (std::size_t wanted = no_size ? 1 << 20 : stored * inflation + 1;; wanted = bytes.size()) {
      if (bytes.size() > most_bytes || (!no_size && stored > most_bytes)) {
        Check{name_}.fail(
            "holds more than ", most_bytes >> 20,
            " MB, far more than any real file of its kind; check that it is the right file");
      }
      const std::size_t kept = bytes.size();
      wanted = std::min(wanted, most_bytes + 1 - kept);
      bytes.resize(kept + wanted);
      bytes.resize(kept + read({&bytes[kept], wanted}));
      if (bytes.size() < kept + wanted) return bytes;
    }
  }

  /// How much of the stored file has been read, from 0 to 1; 0 for a pipe.
  [[nodiscard]] double share_read() const {
    std::error_code no_size;
    const auto stored = static_cast<double>(std::filesystem::file_size(name_, no_size));
    return no_size ? 0 : static_cast<double>(gzoffset(file_.get())) / std::max(1.0, stored);
  }

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::size_t fetch(std::span<char> bytes) {
    const std::size_t count = gzfread(bytes.data(), 1, bytes.size(), file_.get());
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO)
      Check{name_}.fail("cannot be read (", detail::system_reason(), "); check the path");
    if (status != Z_OK) {
      Check{name_}.fail("the gzip data is ", status == Z_BUF_ERROR ? "cut short" : "damaged",
                        "; download or copy the file again");
    }
    const Index inflated = gztell(file_.get());
    if (inflated > max_inflated_bytes ||
        (inflated > freely_inflated_bytes && inflated / max_inflation > gzoffset(file_.get()) &&
         gzoffset(file_.get()) > 0)) {
      Check{name_}.fail(
          "inflates over 500-fold or to over 128 GB, which no real data does; check that it is the "
          "right file");
    }
    return count;
  }

  std::string ahead_;
  std::string name_;
  detail::FileHandle file_;
};

/// A new file, gzipped if its name ends in .gz. Failures throw std::system_error.
class OutputFile {
 public:
  explicit OutputFile(const Path& path)
      : name_(path.string()),
        file_(gzopen(name_.c_str(), path.extension() == ".gz" ? "wb" : "wbT")) {
    if (!file_) fail();
  }

  void write(std::string_view bytes) {
    if (gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
  }

  /// Only this reports whether the last bytes reached the file.
  void close() {
    if (gzclose(file_.release()) != Z_OK) fail();
  }

 private:
  [[noreturn]] void fail() const {
    throw std::system_error(errno, std::generic_category(), name_ + ": cannot be written");
  }

  std::string name_;
  detail::FileHandle file_;
};

inline void write_file(const Path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.close();
}

}  // namespace factome::io
