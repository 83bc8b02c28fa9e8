#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "compiled_engine/capture/guards.h"
#include "compiled_engine/capture/journal.h"
#include "language/objects/heap.h"
#include "language/runtime/run.h"
#include "language/vm/code.h"

namespace lockstep::compiled {

/// Thrown through the VM where capture cannot go on. No Python handler sees it.
struct GraphBreak {
  std::string reason;
  int line;
  const language::Code* code;  ///< of the innermost function
};

/// A copy-on-write view of the heap that was in use. It leaves older objects as they are: the first
/// read of each part of one becomes a guard, and writes are held back for the journal.
class CaptureHeap final : public language::Heap {
 public:
  CaptureHeap(Run& run, Faults faults);

  Value get(const Cell& cell) override;
  void set(Cell& cell, Value value) override;
  const Values& items(const List& list) override;
  void append(List& list, Value value) override;
  Values& edit(List& list) override;
  Value find(const Dict& dict, const language::Key& key) override;
  void store(Dict& dict, const language::Key& key, Value value) override;
  bool erase(Dict& dict, const language::Key& key) override;
  const language::Table& entries(const Dict& dict) override;
  language::Table& edit(Dict& dict) override;
  void set_type(Object& object, language::Class& type) override;
  void leave(std::string_view reason) override;
  void leave_for(const Object& owner, std::string_view reason) override;
  [[nodiscard]] bool is_tentative() const override { return true; }

  [[nodiscard]] Watermark watermark() const { return watermark_; }
  [[nodiscard]] const std::vector<Guard>& guards() const { return guards_; }
  [[nodiscard]] Journal journal() const;

 private:
  /// What the capture sees in place of one older cell, list or dict.
  struct Shadow {
    Object* original;
    bool is_whole = false;  // it holds all the contents, and not only what was written
    bool is_written = false;
    Values values = {};          // a cell's value, a list's items, or a dict's updates in turn
    language::Table table = {};  // a dict's entries, or until it is whole the latest updates
    std::unordered_set<std::string> guarded_keys = {};
  };

  Shadow& shadow_of(const Object& object);
  Shadow& whole_list(const List& list);
  Shadow& whole_dict(const Dict& dict);
  /// Holds back a store, or a deletion if `value` is absent.
  void update(Dict& dict, const language::Key& key, Value value);
  void add_guard(Guard guard);

  Run& run_;
  Heap& below_;
  Faults faults_;
  Watermark watermark_;
  std::vector<Guard> guards_;
  std::deque<Shadow> shadows_;
  std::unordered_map<const Object*, Shadow*> shadow_index_;
};

/// Puts a heap in use until the end of the scope.
class HeapSwap {
 public:
  HeapSwap(Run& run, language::Heap& heap) : run_(run), outer_(run.swap_heap(heap)) {}
  HeapSwap(const HeapSwap&) = delete;
  HeapSwap& operator=(const HeapSwap&) = delete;
  ~HeapSwap() { run_.swap_heap(outer_); }

 private:
  Run& run_;
  language::Heap& outer_;
};

}  // namespace lockstep::compiled
