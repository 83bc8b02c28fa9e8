#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/campaign/records.h"
#include "harness/campaign/sqlite.h"
#include "harness/system/descriptor.h"

namespace lockstep::harness {

/// A campaign folder's database. Changes last only from the next commit, so after a kill it holds
/// one consistent moment. Throws core::InputError.
class Store {
 public:
  static constexpr int kFormat = 2;

  enum class Access { kRead, kWrite };

  /// Writing makes the folder if need be, and is refused while another process writes there.
  Store(const std::string& folder, Access access);

  static bool exists_in(const std::string& folder);

  std::vector<Tally> tallies();
  std::vector<Hit> hits(const std::string& origin);
  /// In the order in which they were stored. Not those that another is counted for.
  void for_each_reduced(const std::function<void(Reduced)>& visit);

  void save(const Tally& tally);
  void save(const std::string& origin, const Hit& hit);
  void save(const Reduced& reduced);
  void save_count(const Reduced& reduced);
  void remove_hit(const std::string& origin, std::int64_t program);
  void remove_origin(const std::string& origin);
  void commit();

 private:
  std::vector<Reduced> findings_of_format_1();
  void upgrade();
  void visit_rows(const std::function<void(Reduced)>& visit);

  std::string folder_;
  std::int64_t format_ = 0;
  Descriptor lock_;
  Database database_;
};

}  // namespace lockstep::harness
