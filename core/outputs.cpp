#include "core/outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "core/files.h"
#include "core/text.h"
#include "core/writing.h"

namespace lockstep::core {
namespace {

namespace fs = std::filesystem;
using Kind = Output::Kind;

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::uintmax_t kMostBytes = std::uintmax_t{2} << 30;

/// What stands around a seal's words.
struct Syntax {
  std::string_view open;
  std::string_view close;
  std::string_view replaced_end;  // of the text, which `close` restores
};

constexpr Syntax kJson = {",\n\"seal\": \"", "\"}", "}\n"};
constexpr Syntax kHash = {"# Lockstep's seal, which any edit breaks: ", ""};
constexpr Syntax kMarkup = {"\n<!-- Lockstep's seal: ", " -->"};
constexpr Syntax kSlashStar = {"/* Lockstep's seal: ", " */"};

// The first release sealed nothing. Its reports are known by their form; its cases and scripts,
// which people do edit, only by saying just what would be written now.

bool is_unsealed_results(std::string_view text) {
  return text.starts_with("{\"format\": 1,\n\"strict\": ") && text.ends_with("]}\n");
}

bool is_unsealed_summary(std::string_view text) {
  return text.starts_with("{\"format\": 1,\n\"programs\": ") && text.ends_with("]}\n");
}

bool is_unsealed_junit(std::string_view text) {
  return text.starts_with(
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"lockstep\">") &&
         trim(text).ends_with("</testsuites>");
}

bool is_unsealed_comparison(std::string_view text) {
  return text.starts_with("## Lockstep: ") &&
         std::ranges::all_of(split_lines(text), [](std::string_view line) {
           return line.empty() || line.starts_with("## Lockstep: ") || line.starts_with("### ") ||
                  line.starts_with("> ") || line.starts_with('|') ||
                  line.ends_with(" unchanged.") || line.ends_with(" more.");
         });
}

bool is_unsealed_page(std::string_view text) {
  return text.starts_with("<!doctype html>\n") && trim(text).ends_with("</html>") &&
         text.find(" · Lockstep</title>\n<link rel=\"icon\" href=\"data:,\">") != kNone;
}

bool is_unsealed_asset(std::string_view text) {
  const std::string checksum = checksum_of(text);
  return checksum == "575b0dafd3e2a447" || checksum == "b8805ba840f70f10";
}

struct Form {
  std::string_view word;  // in the seal
  std::string_view noun;  // in a refusal
  Syntax syntax;
  bool (*is_unsealed)(std::string_view) = nullptr;
};

Form form_of(Kind kind) {
  switch (kind) {
    case Kind::kResults:
      return {"results", "a file of results", kJson, is_unsealed_results};
    case Kind::kSummary:
      return {"summary", "a campaign's summary", kJson, is_unsealed_summary};
    case Kind::kScoreboard:
      return {"scoreboard", "a scoreboard", kJson};
    case Kind::kJunit:
      return {"junit", "a JUnit report", kMarkup, is_unsealed_junit};
    case Kind::kComparison:
      return {"comparison", "a comparison", kMarkup, is_unsealed_comparison};
    case Kind::kPage:
      return {"page", "a page of a report", kMarkup, is_unsealed_page};
    case Kind::kPageAsset:
      return {"asset", "a part of a report", kSlashStar, is_unsealed_asset};
    case Kind::kGeneratedCase:
      return {"generated", "a generated case", kHash};
    case Kind::kReducedCase:
      return {"reduced", "a reduced case", kHash};
    case Kind::kFinding:
      return {"finding", "a finding", kHash};
    case Kind::kDraft:
      break;
  }
  return {"draft", "a draft", kMarkup};
}

std::string sealed(std::string_view text, const Output& output) {
  const Form form = form_of(output.kind);
  if (text.ends_with(form.syntax.replaced_end)) text.remove_suffix(form.syntax.replaced_end.size());
  return fmt::format("{}{}{} {}{}{}\n", text, form.syntax.open, form.word,
                     output.maker.empty() ? "" : output.maker + " ", checksum_of(text),
                     form.syntax.close);
}

/// What is in an output's place.
struct Occupant {
  enum State { kNothing, kOurs, kEdited, kForeign };

  State state = kForeign;
  std::string maker;

  [[nodiscard]] bool may_go() const { return state == kNothing || state == kOurs; }
};

std::string without_returns(std::string text) {
  std::erase(text, '\r');
  return text;
}

std::string contents_of(const std::string& file) {
  std::error_code error;
  if (fs::file_size(file, error) > kMostBytes) return "";
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return without_returns(std::move(bytes).str());
}

Occupant occupant_of(const Output& output, std::string_view new_text) {
  if (!output.is_occupied()) return {Occupant::kNothing};
  const std::string contents = contents_of(output.file);
  const std::string_view text = contents;
  if (text.empty()) return {Occupant::kForeign};
  if (text == without_returns(std::string(new_text))) return {Occupant::kOurs};
  const Form form = form_of(output.kind);
  const std::size_t at = text.rfind(form.syntax.open);
  if (at == kNone) {
    const bool is_ours = form.is_unsealed != nullptr && form.is_unsealed(text);
    return {is_ours ? Occupant::kOurs : Occupant::kForeign};
  }
  std::string_view seal = trim(text.substr(at + form.syntax.open.size()));
  if (!seal.starts_with(fmt::format("{} ", form.word))) return {Occupant::kForeign};
  seal.remove_prefix(form.word.size());
  const std::string end = fmt::format(" {}{}", checksum_of(text.substr(0, at)), form.syntax.close);
  if (!seal.ends_with(end)) return {Occupant::kEdited};
  seal.remove_suffix(end.size());
  return {Occupant::kOurs, std::string(trim(seal))};
}

}  // namespace

bool Output::is_occupied() const {
  std::error_code error;
  return !is_stream(file) && fs::exists(file, error) && fs::file_size(file, error) != 0;
}

std::string Output::earlier_maker() const { return occupant_of(*this, {}).maker; }

void Output::check(std::string_view text) const {
  check_writable(file);
  const Occupant occupant = occupant_of(*this, text);
  if (occupant.may_go()) return;
  throw InputError({file},
                   fmt::format("not replaced, since {}; move it away or write elsewhere",
                               occupant.state == Occupant::kEdited
                                   ? "it was edited after Lockstep wrote it"
                                   : fmt::format("Lockstep cannot tell that it wrote it as {}",
                                                 form_of(kind).noun)));
}

void Output::write(std::string_view text) const {
  check(text);
  write_file(file, sealed(text, *this));
}

bool Output::write_unless_edited(std::string_view text) const {
  if (!occupant_of(*this, text).may_go()) return false;
  write_file(file, sealed(text, *this));
  return true;
}

void Output::adopt(std::string_view text) const {
  if (is_occupied() && contents_of(file) == without_returns(std::string(text))) write(text);
}

void Output::remove_unless_edited() const {
  std::error_code ignored;
  // Lockstep makes no links.
  if (!fs::is_symlink(file, ignored) && occupant_of(*this, {}).state == Occupant::kOurs)
    fs::remove(file, ignored);
}

void check_apart(const std::vector<Output>& outputs, const std::vector<std::string>& inputs) {
  std::set<std::string> read;
  for (const std::string& input : inputs) read.insert(identity_of(input));
  std::set<std::string> written;
  for (const Output& output : outputs) {
    if (is_stream(output.file)) continue;
    const std::string identity = identity_of(output.file);
    if (read.contains(identity))
      throw InputError({output.file}, "not replaced, since it is an input; write elsewhere");
    if (!written.insert(identity).second)
      throw InputError({output.file}, "two outputs would be written to it");
  }
  for (const std::string& file : written) {
    const auto inside = written.lower_bound(file + "/");
    if (inside != written.end() && inside->starts_with(file + "/"))
      throw InputError({file}, "it would be both an output and the folder of another");
  }
}

void check_outputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs) {
  check_apart(outputs, inputs);
  for (const Output& output : outputs) output.check();
}

std::string identity_of(const std::string& file) {
  std::error_code error;
  const fs::path path = fs::weakly_canonical(fs::current_path() / file, error);
  return error ? file : path.string();
}

std::string checksum_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char c : text) {
    if (c != '\r') hash = (hash ^ c) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace lockstep::core
