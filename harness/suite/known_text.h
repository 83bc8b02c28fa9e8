#pragma once

#include <string>
#include <vector>

#include "core/yaml_file.h"
#include "harness/suite/known_entry.h"

namespace lockstep::harness {

/// The text of a file of known failures, which people write too. It knows of an entry only its
/// `fields()`, and nothing of matching.
class KnownText {
 public:
  static constexpr int kFormat = 2;

  /// Throws core::InputError.
  KnownText(std::string text, std::string file);

  [[nodiscard]] const std::vector<KnownEntry>& entries() const { return entries_; }

  /// The text with just these entries. Lines that need not change stay as they are, and no comment
  /// is lost.
  [[nodiscard]] std::string with(const std::vector<KnownEntry>& wanted) const;

 private:
  [[nodiscard]] bool reads_as(const std::string& text, const std::vector<KnownEntry>& wanted) const;

  std::string text_;
  std::string file_;
  core::YamlFile yaml_;
  std::vector<KnownEntry> entries_;
};

}  // namespace lockstep::harness
