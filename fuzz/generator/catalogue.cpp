// To add a family:
// 1. Write its pieces in a file of families/; writer.h explains patterns such as `$t`. A piece need
//    not check every precondition, since all that it wrote is taken back if a statement fails. Draw
//    at most once among the arguments of a call, whose order C++ leaves open.
// 2. Give each piece its stages and traits, from piece.h, where the family is also declared.
// 3. List it below, and give its features their words in fuzz/features.cpp.
// 4. Run the tests named Generat*. One holds a hash of the programs, which you update.

#include <array>
#include <set>

#include "fuzz/generator/piece.h"

namespace lockstep::fuzz {

std::span<const Family> catalogue() {
  static const std::array families = {values_family(),   scenario_family(),  memory_family(),
                                      autograd_family(), subclass_family(),  hooks_family(),
                                      setattr_family(),  container_family(), classes_family(),
                                      control_family(),  device_family(),    dtensor_family()};
  return families;
}

const std::vector<FamilyInfo>& all_families() {
  static const std::vector<FamilyInfo> infos = [] {
    std::vector<FamilyInfo> list;
    for (const Family& family : catalogue()) list.push_back(family.info);
    return list;
  }();
  return infos;
}

const std::vector<FeatureInfo>& all_features() {
  static const std::vector<FeatureInfo> infos = [] {
    std::vector<FeatureInfo> list;
    for (const Family& family : catalogue()) {
      for (const Piece& piece : family.pieces) {
        list.push_back({piece.name, piece.description, piece.has(kLimit)});
      }
    }
    return list;
  }();
  return infos;
}

std::vector<std::string> families_of(const Features& features) {
  std::set<std::string> families;
  for (const std::string& feature : features) families.emplace(family_of(feature));
  return {families.begin(), families.end()};
}

}  // namespace lockstep::fuzz
