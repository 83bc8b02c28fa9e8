#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace lockstep::harness {

/// A SQLite file. Every failure is a core::InputError that names it.
class Database {
 public:
  using Parameter = std::variant<std::int64_t, double, std::string_view>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    [[nodiscard]] std::string text(int column) const;
    [[nodiscard]] double number(int column) const;
    [[nodiscard]] std::int64_t integer(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  explicit Database(std::string file);

  [[nodiscard]] const std::string& file() const { return file_; }

  /// Runs one statement, and calls `on_row` for each row of its result.
  void run(std::string_view sql, std::initializer_list<Parameter> parameters = {},
           const std::function<void(const Row&)>& on_row = {});

 private:
  [[noreturn]] void fail() const;

  std::string file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace lockstep::harness
