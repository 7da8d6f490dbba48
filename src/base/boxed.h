#pragma once

#include <memory>
#include <utility>

#include <optional>
#include "base/field.h"

namespace twinray {

/// Like std::optional, but on the heap, so that a type can hold one of itself, and stays small without one. Copies are
/// deep.
template <typename T>
class Boxed {
 public:
  using value_type = T;

  Boxed() = default;
  Boxed(T value) : held_(std::make_unique<T>(std::move(value))) {}  // NOLINT(*-explicit-constructor)
  Boxed(std::nullopt_t /*none*/) {}                                 // NOLINT(*-explicit-constructor)
  // NOLINTNEXTLINE(*-explicit-constructor)
  Boxed(std::optional<T> value) : held_(value ? std::make_unique<T>(std::move(*value)) : nullptr) {}
  Boxed(const Boxed& other) : held_(other ? std::make_unique<T>(*other) : nullptr) {}
  Boxed(Boxed&& other) noexcept = default;
  Boxed& operator=(Boxed other) noexcept {
    std::swap(held_, other.held_);
    return *this;
  }
  ~Boxed() = default;

  T& emplace() { return *(held_ = std::make_unique<T>()); }
  void reset() { held_.reset(); }

  bool has_value() const { return held_ != nullptr; }
  explicit operator bool() const { return has_value(); }
  const T& operator*() const { return *held_; }
  T& operator*() { return *held_; }
  const T* operator->() const { return held_.get(); }
  T* operator->() { return held_.get(); }

  bool operator==(const Boxed& other) const { return has_value() == other.has_value() && (!held_ || **this == *other); }

 private:
  std::unique_ptr<T> held_;
};

template <typename T>
inline constexpr bool is_optional<Boxed<T>> = true;

}  // namespace twinray
