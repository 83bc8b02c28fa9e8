#include "harness/campaign/store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <filesystem>

#include "core/files.h"
#include "harness/campaign/record_fields.h"
#include "reports/json.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;
namespace json = core::json;

constexpr const char* kFileName = "campaign.sqlite";

template <typename Record>
std::string encode(const Record& record) {
  return json::dump(json::encode(record));
}

template <typename Record>
void decode(const std::string& text, Record& record, const Database& database) {
  const auto damaged = [&](const std::exception& error) {
    return core::InputError({database.file()}, std::string("a record is damaged: ") + error.what());
  };
  try {
    json::decode(json::Json::parse(text), record);
  } catch (const json::Json::exception& error) {
    throw damaged(error);
  } catch (const json::Mismatch& error) {
    throw damaged(error);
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
    : folder_(folder),
      lock_(access == Access::kWrite ? lock_folder(folder) : Descriptor()),
      database_(fs::path(folder) / kFileName) {
  database_.run("BEGIN");
  database_.run("PRAGMA user_version", {},
                [&](const Database::Row& row) { format_ = row.integer(0); });
  if (format_ > kFormat) {
    throw core::InputError(
        {database_.file()},
        fmt::format("format {} is newer than this Lockstep, which reads format {}", format_,
                    kFormat));
  }
  if (format_ == 1 && access == Access::kWrite) upgrade();
  if (format_ > 0 || access == Access::kRead) return;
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

/// Format 1 holds no groups, which were made anew from the programs' texts. The summary beside it
/// tells which program stood for each, and how many were counted with it.
std::vector<Reduced> Store::findings_of_format_1() {
  std::vector<Reduced> all;
  visit_rows([&](Reduced reduced) { all.push_back(std::move(reduced)); });
  const fs::path file = fs::path(folder_) / "summary.json";
  std::vector<reports::Finding> findings;
  if (fs::exists(file)) findings = reports::read_summary(file).findings;
  std::int64_t untold = 0;
  for (const Reduced& reduced : all) untold += reduced.count;
  for (const reports::Finding& finding : findings) untold -= finding.count;
  std::vector<std::pair<Reduced*, const reports::Finding*>> shown;
  for (const reports::Finding& finding : findings) {
    const auto found = std::ranges::find_if(all, [&](const Reduced& reduced) {
      return reduced.finding.empty() && reduced.result.source == finding.result.source;
    });
    if (found == all.end()) continue;
    found->finding = finding.id;
    shown.emplace_back(&*found, &finding);
  }
  // After a kill the summary may lag behind. Then any program may be a finding of its own.
  const bool is_all_told = untold == 0 && shown.size() == findings.size();
  for (Reduced& reduced : all) {
    if (is_all_told) reduced.count = 0;
    if (reduced.finding.empty())
      reduced.finding = name_for(reduced.hit.signature, reduced.result.divergences[0].facet);
  }
  if (!is_all_told) return all;
  for (const auto& [reduced, finding] : shown) {
    reduced->count = finding->count;
    reduced->hit.seconds = finding->first_seen_seconds;
  }
  return all;
}

/// It lasts from the next commit.
void Store::upgrade() {
  for (const Reduced& reduced : findings_of_format_1()) save(reduced);
  format_ = kFormat;
  database_.run(fmt::format("PRAGMA user_version = {}", kFormat));
}

std::vector<Tally> Store::tallies() {
  std::vector<Tally> tallies;
  database_.run("SELECT record, target FROM tallies ORDER BY origin", {},
                [&](const Database::Row& row) {
                  decode(row.text(0), tallies.emplace_back(), database_);
                  core::Result holder;
                  decode(row.text(1), holder, database_);
                  tallies.back().target = holder.target;
                });
  return tallies;
}

std::vector<Hit> Store::hits(const std::string& origin) {
  std::vector<Hit> hits;
  database_.run(
      "SELECT record FROM hits WHERE origin = ? ORDER BY program", {origin},
      [&](const Database::Row& row) { decode(row.text(0), hits.emplace_back(), database_); });
  return hits;
}

void Store::for_each_reduced(const std::function<void(Reduced)>& visit) {
  const auto if_counted = [&](Reduced reduced) {
    if (reduced.count > 0) visit(std::move(reduced));
  };
  if (format_ != 1) return visit_rows(if_counted);
  for (Reduced& reduced : findings_of_format_1()) if_counted(std::move(reduced));
}

void Store::visit_rows(const std::function<void(Reduced)>& visit) {
  database_.run("SELECT record, count, result FROM reduced ORDER BY rowid", {},
                [&](const Database::Row& row) {
                  ReducedRecord reduced;
                  decode(row.text(0), reduced, database_);
                  reduced.count = row.integer(1);
                  decode(row.text(2), reduced.result, database_);
                  if (!reduced.raised.type.empty()) reduced.result.raised = reduced.raised;
                  visit(std::move(reduced));
                });
}

void Store::save(const Tally& tally) {
  // As a result with nothing but a target, to share that stored form and its version.
  database_.run("REPLACE INTO tallies VALUES (?, ?, ?)",
                {tally.origin, encode(tally), encode(core::Result{.target = tally.target})});
}

void Store::save(const std::string& origin, const Hit& hit) {
  database_.run("REPLACE INTO hits VALUES (?, ?, ?)", {origin, hit.program, encode(hit)});
}

void Store::save(const Reduced& reduced) {
  const ReducedRecord record{reduced, reduced.result.raised.value_or(core::Failure())};
  // A row keeps its place, since the order decides the groups.
  database_.run(
      "INSERT INTO reduced VALUES (?, ?, ?, ?, ?) ON CONFLICT (origin, program) DO UPDATE "
      "SET count = excluded.count, record = excluded.record, result = excluded.result",
      {reduced.origin, reduced.hit.program, reduced.count, encode(record), encode(reduced.result)});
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
