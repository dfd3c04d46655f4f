#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/io/file.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace factome::io {

/// The lines of a text file with Unix, Windows or old Mac line ends.
class LineReader {
 public:
  explicit LineReader(const Path& path) : LineReader(InputFile(path)) {}

  explicit LineReader(InputFile file) : file_(std::move(file)) {
    fill();
    if (buffer_.starts_with("\xEF\xBB\xBF")) start_ = 3;
    const Check check{name()};
    if (buffer_.starts_with("PK\x03\x04") || buffer_.starts_with("\xD0\xCF\x11\xE0")) {
      check.fail("is a workbook or a zip archive, not text; save it as tab-separated text");
    }
    if (buffer_.find('\0') != std::string::npos) {
      check.fail("is UTF-16 or binary, not plain text; save it as tab-separated text in UTF-8");
    }
  }

  /// The next line without its end; valid until the next call.
  std::optional<std::string_view> next() {
    for (;;) {
      if (line_feed_ < start_ || line_feed_ == unknown) {
        line_feed_ = std::min(buffer_.find('\n', start_), buffer_.size());
      }
      std::string_view line = std::string_view(buffer_).substr(start_, line_feed_ - start_);
      line = line.substr(0, line.find('\r'));
      const std::size_t end = start_ + line.size();
      // One byte past the line end must be known, to tell CR from CR LF.
      if (end + 1 < buffer_.size() || ended_) {
        if (start_ == buffer_.size()) return std::nullopt;
        start_ = std::min(buffer_.size(), line_feed_ == end + 1 ? end + 2 : end + 1);
        if (++number_ > max_lines)
          Check{name()}.fail(
              "has over 50 million lines; check that this is the right file, or split it");
        return line;
      }
      if (line.size() > max_line_bytes) {
        Check{place(number_ + 1)}.fail("the line is longer than 64 MB; check that this is a table");
      }
      fill();
    }
  }

  /// Of the last line read, counting from 1.
  [[nodiscard]] Index number() const { return number_; }
  [[nodiscard]] double share_read() const { return file_.share_read(); }
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] std::string place(Index line) const { return text(name(), ':', line); }

 private:
  static constexpr std::size_t unknown = std::string::npos;

  void fill() {
    buffer_.erase(0, start_);
    start_ = 0;
    line_feed_ = unknown;
    const std::size_t kept = buffer_.size();
    const std::size_t wanted = std::max(kept, std::size_t{1} << 17);
    buffer_.resize(kept + wanted);
    const std::size_t count = file_.read({&buffer_[kept], wanted});
    buffer_.resize(kept + count);
    ended_ = count < wanted;
  }

  InputFile file_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t line_feed_ = unknown;  ///< The next one, or the end of the buffer.
  bool ended_ = false;
  Index number_ = 0;
};

}  // namespace factome::io
