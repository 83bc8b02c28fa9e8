#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "language/objects/heap.h"
#include "language/objects/object.h"

namespace lockstep::language {

class Library;
class Run;
struct Frame;

/// The limits of a run. A program that passes one is refused.
struct Budget {
  std::int64_t steps = 20'000'000;  ///< instructions, and items that native functions visit
  int depth = 200;                  ///< nested calls, native ones too
  std::int64_t bytes = 512 << 20;   ///< all that is ever allocated: a run frees nothing
};

/// Takes over the running of Python functions: the compiled engine's way in.
class FrameRunner {
 public:
  virtual ~FrameRunner() = default;
  virtual Value run_frame(Run& run, Frame& frame) = 0;
};

/// One execution of a program. It owns every object that the program makes, until it ends.
class Run {
 public:
  explicit Run(const Library& library, Budget budget = {});
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// Makes an object, with a `__dict__` if its class gives instances one.
  template <class T, class... Parameters>
  T& make(Parameters&&... parameters) {
    auto object = std::make_unique<T>(std::forward<Parameters>(parameters)...);
    T& made = *object;
    adopt(std::move(object), sizeof(T));
    return made;
  }
  Str& str(std::string text);
  Tuple& tuple(Values items);
  List& list(Values items = {});
  Dict& dict();
  Record& record(Class& type, Values fields);
  /// An object with nothing but attributes. `__init__` is not called.
  Object& instance(Class& type);
  /// Gives an object that was just made the `__dict__` of another.
  static void share_attributes(Object& object, Dict& attributes) {
    object.attributes_ = &attributes;
  }
  /// The serial of the newest object.
  [[nodiscard]] std::uint32_t object_count() const {
    return static_cast<std::uint32_t>(objects_.size());
  }

  [[nodiscard]] Heap& heap() const { return *heap_; }
  /// Returns the heap that was in use.
  Heap& swap_heap(Heap& heap) { return *std::exchange(heap_, &heap); }

  [[nodiscard]] const Library& library() const { return *library_; }
  /// The program's top-level variables.
  [[nodiscard]] Dict& globals() const { return *globals_; }
  /// Where native modules keep what would be their globals, such as a table of hooks, so that it
  /// is read and written through the heap.
  [[nodiscard]] Dict& module_state() const { return *module_state_; }

  /// An engine's own state for this run, such as grad mode: default-constructed on first use, and
  /// destroyed after the run's objects.
  template <class T>
  T& state() {
    for (const auto& [type, held] : states_) {
      if (type == &typeid(T)) {
        return *static_cast<T*>(held.get());
      }
    }
    std::shared_ptr<T> made = std::make_shared<T>();
    states_.emplace_back(&typeid(T), made);
    return *made;
  }
  /// Keeps something alive as long as the run's objects.
  void keep(std::shared_ptr<const void> resource) { kept_.push_back(std::move(resource)); }

  void charge_steps(std::int64_t steps) {
    steps_ += steps;
    if (steps_ > budget_.steps) {
      refuse_steps();
    }
  }
  /// Call it before allocating.
  void charge_bytes(std::int64_t bytes);
  /// Charges the steps and bytes of making a sequence of this many values.
  void charge_items(std::size_t count);
  [[nodiscard]] std::int64_t steps() const { return steps_; }

  /// Counts one level of recursion against the budget while it lives.
  class Nested {
   public:
    explicit Nested(Run& run);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --run_->depth_; }

   private:
    Run* run_;
  };

  Frame* frame = nullptr;               ///< the innermost frame that is running
  FrameRunner* frame_runner = nullptr;  ///< null: the VM runs every function itself
  std::uint64_t path = 0;               ///< a hash of the branches taken
  std::string output;                   ///< what the program printed

 private:
  void adopt(std::unique_ptr<Object> object, std::size_t bytes);
  [[noreturn]] void refuse_steps() const;

  const Library* library_;
  Budget budget_;
  std::int64_t steps_ = 0;
  std::int64_t bytes_ = 0;
  int depth_ = 0;
  Heap direct_heap_;
  Heap* heap_ = &direct_heap_;
  std::vector<std::pair<const std::type_info*, std::shared_ptr<void>>> states_;
  std::vector<std::shared_ptr<const void>> kept_;
  std::vector<std::unique_ptr<Object>> objects_;
  Dict* globals_;
  Dict* module_state_;
};

}  // namespace lockstep::language
