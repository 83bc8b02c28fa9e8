#include "reports/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/files.h"
#include "core/text.h"
#include "reports/campaign_fields.h"
#include "reports/scoreboard_fields.h"

namespace lockstep::reports {
namespace {

using core::json::decode;
using core::json::dump;
using core::json::encode;
using core::json::Json;
using core::json::Mismatch;

constexpr int kMostDepth = 32;

/// Writes the top-level object. Its lists go out an item at a time, so only one item's tree exists.
class DocumentWriter {
 public:
  explicit DocumentWriter(const Json& head) : text_(fmt::format("{{\"format\": {}", kJsonFormat)) {
    for (const auto& [key, value] : head.items()) {
      text_ += fmt::format(",\n\"{}\": {}", key, dump(value));
    }
  }

  template <typename T>
  void list(std::string_view key, const std::vector<T>& items) {
    text_ += fmt::format(",\n\"{}\": [", key);
    for (const T& item : items) {
      text_ += &item == items.data() ? "\n" : ",\n";
      text_ += dump(encode(item));
    }
    text_ += ']';
  }

  std::string finish() {
    text_ += "}\n";
    return std::move(text_);
  }

 private:
  std::string text_;
};

/// Reads the top-level object, taking the items of its lists as they are parsed.
class DocumentReader {
 public:
  template <typename T>
  void list(const std::string& key, std::vector<T>& items) {
    lists_[key] = [&items](const Json& json) { decode(json, items.emplace_back()); };
  }

  /// What is left of the document: everything but the items of those lists.
  Json read(std::string_view text, const std::string& required_list) {
    Json head = Json::parse(text, [this](int depth, Json::parse_event_t event, Json& json) {
      return keeps(depth, event, json);
    });
    if (!head.contains("format")) throw Mismatch("\"format\" is missing");
    if (!head[required_list].is_array()) throw Mismatch("it has no list of " + required_list);
    return head;
  }

 private:
  bool keeps(int depth, Json::parse_event_t event, const Json& json) {
    using Event = Json::parse_event_t;
    if (depth > kMostDepth) throw Mismatch(fmt::format("nested over {} deep", kMostDepth));
    if (depth == 1 && event == Event::key) key_ = json.get<std::string>();
    if (depth == 1 && event == Event::value && key_ == "format") check_format(json);
    if (depth != 2 || (event != Event::object_end && event != Event::value)) return true;
    const auto found = lists_.find(key_);
    if (found == lists_.end()) return true;
    found->second(json);
    return false;
  }

  static void check_format(const Json& format) {
    if (format.get<double>() <= kJsonFormat) return;
    throw core::InputError({}, fmt::format("it has format {}, and this Lockstep reads format {}; "
                                           "use a newer Lockstep",
                                           format.dump(), kJsonFormat));
  }

  std::map<std::string, std::function<void(const Json&)>> lists_;
  std::string key_;
};

/// The library's message without its "[json.exception.type_error.302] " tag.
std::string untagged(const Json::exception& error) {
  const std::string_view message = error.what();
  return core::shorten(message.substr(message.find(' ') + 1), 200);
}

/// Runs `read`, and words whatever goes wrong for the person who named the file.
void reading(std::string_view text, const std::string& file, std::string_view kind,
             const std::function<void()>& read) {
  try {
    read();
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw core::InputError({file}, "it is truncated");
    const auto lines = std::count(text.begin(), text.begin() + error.byte, '\n');
    throw core::InputError({file, static_cast<int>(lines) + 1}, "not JSON: " + untagged(error));
  } catch (const Json::exception& error) {
    throw core::InputError({file}, fmt::format("not {}: {}", kind, untagged(error)));
  } catch (const Mismatch& error) {
    throw core::InputError({file}, fmt::format("not {}: {}", kind, error.what()));
  } catch (const core::InputError& error) {
    throw core::InputError({file}, error.message());
  }
}

}  // namespace

std::string to_json(const core::SuiteResults& suite) {
  DocumentWriter writer(encode(suite));
  writer.list("errors", suite.errors);
  writer.list("results", suite.results);
  return writer.finish();
}

core::SuiteResults parse_results(std::string_view json, const std::string& file) {
  core::SuiteResults suite;
  reading(json, file, "the results of a run", [&] {
    DocumentReader reader;
    reader.list("errors", suite.errors);
    reader.list("results", suite.results);
    decode(reader.read(json, "results"), suite);
  });
  return suite;
}

core::SuiteResults read_results(const std::string& file) {
  return parse_results(core::read_text(file, kMostJsonBytes), file);
}

std::string to_json(const CampaignSummary& campaign) {
  DocumentWriter writer(encode(campaign));
  writer.list("findings", campaign.findings);
  writer.list("families", campaign.families);
  writer.list("progress", campaign.progress);
  writer.list("pairs", campaign.pairs);
  return writer.finish();
}

CampaignSummary parse_summary(std::string_view json, const std::string& file) {
  CampaignSummary campaign;
  reading(json, file, "the summary of a campaign", [&] {
    DocumentReader reader;
    reader.list("findings", campaign.findings);
    reader.list("families", campaign.families);
    reader.list("progress", campaign.progress);
    reader.list("pairs", campaign.pairs);
    decode(reader.read(json, "findings"), campaign);
  });
  return campaign;
}

CampaignSummary read_summary(const std::string& file) {
  return parse_summary(core::read_text(file, kMostJsonBytes), file);
}

std::string to_json(const Scoreboard& board) {
  DocumentWriter writer(encode(board));
  writer.list("cells", board.cells);
  return writer.finish();
}

Scoreboard read_scoreboard(const std::string& file) {
  const std::string json = core::read_text(file, kMostJsonBytes);
  Scoreboard board;
  reading(json, file, "a scoreboard", [&] {
    DocumentReader reader;
    reader.list("cells", board.cells);
    decode(reader.read(json, "cells"), board);
  });
  return board;
}

std::variant<core::SuiteResults, CampaignSummary> read_run_or_campaign(const std::string& file) {
  const std::string json = core::read_text(file, kMostJsonBytes);
  // Inside a string a quote is escaped, so this can only be a key, and only a summary has it.
  if (json.find("\"programs\":") != std::string::npos) return parse_summary(json, file);
  return parse_results(json, file);
}

}  // namespace lockstep::reports
