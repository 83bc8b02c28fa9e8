#include "harness/campaign/sqlite.h"

#include <sqlite3.h>

#include "core/files.h"

namespace lockstep::harness {
namespace {

constexpr int kBusyMilliseconds = 30'000;  // `merge` may read while a campaign commits

}  // namespace

std::string Database::Row::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {bytes, bytes + sqlite3_column_bytes(statement_, column)};
}

double Database::Row::number(int column) const { return sqlite3_column_double(statement_, column); }

std::int64_t Database::Row::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

Database::Database(std::string file) : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open(file_.c_str(), &connection);
  connection_.reset(connection);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(connection, kBusyMilliseconds);
}

void Database::fail() const { throw core::InputError({file_}, sqlite3_errmsg(connection_.get())); }

void Database::run(std::string_view sql, std::initializer_list<Parameter> parameters,
                   const std::function<void(const Row&)>& on_row) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &prepared,
                         nullptr) != SQLITE_OK) {
    fail();
  }
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  int position = 0;
  for (const Parameter& parameter : parameters) {
    ++position;
    if (const auto* text = std::get_if<std::string_view>(&parameter)) {
      sqlite3_bind_text64(prepared, position, text->data(), text->size(), SQLITE_STATIC,
                          SQLITE_UTF8);
    } else if (const auto* integer = std::get_if<std::int64_t>(&parameter)) {
      sqlite3_bind_int64(prepared, position, *integer);
    } else {
      sqlite3_bind_double(prepared, position, std::get<double>(parameter));
    }
  }
  int status = SQLITE_ROW;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
    if (on_row) on_row(Row(prepared));
  }
  if (status != SQLITE_DONE) fail();
}

}  // namespace lockstep::harness
