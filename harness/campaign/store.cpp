#include "harness/campaign/store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "reports/json.h"

// The stored form of each record is JSON with its members' names as keys.
namespace lockstep::core {
NLOHMANN_JSON_SERIALIZE_ENUM(Severity, {{Severity::kSilent, "silent"},
                                        {Severity::kCrash, "crash"},
                                        {Severity::kRefusal, "refusal"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Failure, line, end_line, type)
}  // namespace lockstep::core

namespace lockstep::harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Signature, severity, effect, stage, features,
                                                internals, node)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Hit, program, seconds, signature, drawn, case_yaml)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Tally, origin, seed, fault, is_copy, programs,
                                                invalid, unsupported, left_out, flaky, dropped,
                                                seconds, budget_used, search_seconds,
                                                target_seconds, triage_seconds, next_program,
                                                unfinished, families, pairs, progress)

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr const char* kFileName = "campaign.sqlite";

struct ReducedRecord : Reduced {
  /// A result's stored form leaves this out, and the script of a case that `raises` needs it.
  core::Failure raised;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ReducedRecord, hit, origin, shown_by, not_shown_by,
                                                raised)

template <typename Record>
std::string encode(const Record& record) {
  return json(record).dump(-1, ' ', false, json::error_handler_t::replace);
}

template <typename Record>
Record decode(const std::string& text, const Database& database) {
  try {
    return json::parse(text).get<Record>();
  } catch (const json::exception& error) {
    throw core::InputError({database.file()}, std::string("a record is damaged: ") + error.what());
  }
}

Descriptor lock_folder(const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  const int number = open((folder + "/.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (number < 0) {
    throw core::InputError({folder},
                           "cannot write there: " + std::generic_category().message(errno));
  }
  Descriptor lock(number);
  if (flock(number, LOCK_EX | LOCK_NB) != 0) {
    throw core::InputError({folder},
                           "another campaign is running in this folder; give each its own --out");
  }
  return lock;
}

}  // namespace

bool Store::exists_in(const std::string& folder) {
  std::error_code error;
  return fs::exists(fs::path(folder) / kFileName, error);
}

Store::Store(const std::string& folder, Access access)
    : lock_(access == Access::kWrite ? lock_folder(folder) : Descriptor()),
      database_(fs::path(folder) / kFileName) {
  database_.run("BEGIN");
  std::int64_t format = 0;
  database_.run("PRAGMA user_version", {},
                [&](const Database::Row& row) { format = row.integer(0); });
  if (format > kFormat) {
    throw core::InputError(
        {database_.file()},
        fmt::format("format {} is newer than this Lockstep, which reads format {}", format,
                    kFormat));
  }
  if (format > 0 || access == Access::kRead) return;
  database_.run("SELECT name FROM sqlite_master", {}, [&](const Database::Row&) {
    throw core::InputError({database_.file()}, "it is not a campaign; choose another --out");
  });
  database_.run("CREATE TABLE tallies (origin TEXT PRIMARY KEY, record TEXT, target TEXT)");
  database_.run(
      "CREATE TABLE hits (origin TEXT, program INTEGER, record TEXT, PRIMARY KEY (origin, "
      "program))");
  database_.run(
      "CREATE TABLE reduced (origin TEXT, program INTEGER, count INTEGER, record TEXT, result "
      "TEXT, "
      "UNIQUE (origin, program))");
  database_.run(fmt::format("PRAGMA user_version = {}", kFormat));
  commit();
}

std::vector<Tally> Store::tallies() {
  std::vector<Tally> tallies;
  database_.run(
      "SELECT record, target FROM tallies ORDER BY origin", {}, [&](const Database::Row& row) {
        tallies.push_back(decode<Tally>(row.text(0), database_));
        tallies.back().target = reports::parse_result(row.text(1), database_.file()).target;
      });
  return tallies;
}

std::vector<Hit> Store::hits(const std::string& origin) {
  std::vector<Hit> hits;
  database_.run(
      "SELECT record FROM hits WHERE origin = ? ORDER BY program", {origin},
      [&](const Database::Row& row) { hits.push_back(decode<Hit>(row.text(0), database_)); });
  return hits;
}

void Store::for_each_reduced(const std::function<void(Reduced)>& visit) {
  database_.run("SELECT record, count, result FROM reduced ORDER BY rowid", {},
                [&](const Database::Row& row) {
                  auto reduced = decode<ReducedRecord>(row.text(0), database_);
                  reduced.count = row.integer(1);
                  reduced.result = reports::parse_result(row.text(2), database_.file());
                  if (!reduced.raised.type.empty()) reduced.result.raised = reduced.raised;
                  visit(std::move(reduced));
                });
}

void Store::save(const Tally& tally) {
  // As a result with nothing but a target, to share that stored form and its version.
  database_.run(
      "REPLACE INTO tallies VALUES (?, ?, ?)",
      {tally.origin, encode(tally), reports::to_json(core::Result{.target = tally.target})});
}

void Store::save(const std::string& origin, const Hit& hit) {
  database_.run("REPLACE INTO hits VALUES (?, ?, ?)", {origin, hit.program, encode(hit)});
}

void Store::save(const Reduced& reduced) {
  const ReducedRecord record{reduced, reduced.result.raised.value_or(core::Failure())};
  database_.run("REPLACE INTO reduced VALUES (?, ?, ?, ?, ?)",
                {reduced.origin, reduced.hit.program, reduced.count, encode(record),
                 reports::to_json(reduced.result)});
}

void Store::save_count(const Reduced& reduced) {
  database_.run("UPDATE reduced SET count = ? WHERE origin = ? AND program = ?",
                {reduced.count, reduced.origin, reduced.hit.program});
}

void Store::remove_hit(const std::string& origin, std::int64_t program) {
  database_.run("DELETE FROM hits WHERE origin = ? AND program = ?", {origin, program});
}

void Store::remove_origin(const std::string& origin) {
  for (const char* table : {"tallies", "hits", "reduced"}) {
    database_.run(fmt::format("DELETE FROM {} WHERE origin = ?", table), {origin});
  }
}

void Store::commit() {
  database_.run("COMMIT");
  database_.run("BEGIN");
}

}  // namespace lockstep::harness
