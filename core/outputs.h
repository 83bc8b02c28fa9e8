#pragma once

// The one rule for every file that a command leaves behind: Lockstep replaces or removes only what
// it can tell that it wrote, and never an input or someone's edit.
//
// It tells by the seal with which each output ends: a comment, or a last key in JSON, that holds
// the kind of output and a checksum of all that stands before it.

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::core {

/// One file to write. Its methods throw InputError.
struct Output {
  /// No kind replaces another.
  enum class Kind {
    kResults,
    kSummary,
    kScoreboard,
    kJunit,
    kComparison,
    kPage,
    kPageAsset,
    kGeneratedCase,
    kReducedCase,
    kFinding,
    kDraft,
  };

  std::string file;
  Kind kind = Kind::kResults;
  std::string maker;  // one word for the seal, where a kind has several makers

  /// Throws unless `write` may succeed. A file that says just `text` loses nothing by it.
  void check(std::string_view text = {}) const;
  void write(std::string_view text) const;
  /// False, with the file left alone, where `write` would refuse.
  [[nodiscard]] bool write_unless_edited(std::string_view text) const;
  /// Seals a file that has no seal and says just `text`.
  void adopt(std::string_view text) const;
  void remove_unless_edited() const;

  /// Whether writing would replace anything.
  [[nodiscard]] bool is_occupied() const;
  /// The maker in the seal of the file that is there; empty if it has none.
  [[nodiscard]] std::string earlier_maker() const;
};

/// Throws InputError if an output is one of `inputs`, or is in the way of another output.
void check_apart(const std::vector<Output>& outputs, const std::vector<std::string>& inputs);

/// All that a command checks before it starts its work: `check_apart`, then each one's `check`.
void check_outputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs);

/// The same for every path that leads to one file, whether or not that exists.
std::string identity_of(const std::string& file);

/// 16 hexadecimal digits. Carriage returns do not count, since Git may add them.
std::string checksum_of(std::string_view text);

}  // namespace lockstep::core
