#pragma once

#include <algorithm>
#include <memory>
#include <string_view>

#include "render/kernel/data/features.h"

// Polymorphism without pointers, like pbrt-v4's TaggedPointer. Shapes, cameras, lights and BSDFs each have one list of
// their kinds, and a record holds its kind's index in that list. Code reaches a kind only through the list, so a kind
// that lacks one of the functions does not compile, and no switch can forget one.

namespace twinray::kernel {

namespace detail {

template <typename... Kinds>
union KindStorage {};

template <typename First, typename... Rest>
union KindStorage<First, Rest...> {
  First first;
  KindStorage<Rest...> rest;
};

template <typename Kind, typename Storage>
TWINRAY_HD auto& member_of_kind(Storage& storage) {
  if constexpr (std::is_same_v<decltype(storage.first), Kind>) {
    return storage.first;
  } else {
    return member_of_kind<Kind>(storage.rest);
  }
}

}  // namespace detail

/// Room for any one of the kinds. Which one it holds is stored elsewhere.
template <typename... Kinds>
struct KindUnion {
  union {
    uint32_t words[(std::max({sizeof(Kinds)...}) + 3) / 4];  ///< They come first, so that `{}` clears every byte.
    detail::KindStorage<Kinds...> storage;
  };

  template <typename Kind>
  TWINRAY_HD const Kind& get() const {
    return detail::member_of_kind<Kind>(storage);
  }

  template <typename Kind>
  TWINRAY_HD Kind& get() {
    return detail::member_of_kind<Kind>(storage);
  }

  template <typename Kind>
  void set(const Kind& value) {
    std::construct_at(&get<Kind>(), value);
  }
};

/// Each kind has a constant `features`: the kernels that lack any of them leave that kind out. The first kind must
/// need none.
template <typename First, typename... Rest>
struct KindList {
  static constexpr uint32_t size = 1 + sizeof...(Rest);

  using Union = KindUnion<First, Rest...>;

  template <typename More>
  using With = KindList<First, Rest..., More>;

  template <typename Kind>
    requires(std::is_same_v<Kind, First> || (std::is_same_v<Kind, Rest> || ...))
  TWINRAY_HD static constexpr uint32_t index_of() {
    uint32_t index = 0;
    static_cast<void>(std::is_same_v<Kind, First> || ((++index, std::is_same_v<Kind, Rest>) || ...));
    return index;
  }

  /// The index of the kind whose `name` this is, or `size` if there is none.
  static constexpr uint32_t index_named(std::string_view name) {
    constexpr std::array names{First::name, Rest::name...};
    return static_cast<uint32_t>(std::find(names.begin(), names.end(), name) - names.begin());
  }

  /// Returns visit(Kind{}) for the kind with this index, which validate() has checked.
  template <KernelFeatures compiled = KernelFeatures::all, typename Visit>
  TWINRAY_HD static auto dispatch(uint32_t index, Visit visit) {
    return dispatch_among<compiled, Visit, Rest...>(index, visit);
  }

  /// Calls visit(Kind{}) for every kind.
  static constexpr void for_each(auto visit) {
    visit(First{});
    (visit(Rest{}), ...);
  }

 private:
  template <KernelFeatures compiled, typename Visit>
  TWINRAY_HD static auto dispatch_among(uint32_t /*index*/, Visit& visit) {
    return visit(First{});
  }

  template <KernelFeatures compiled, typename Visit, typename Kind, typename... Others>
  TWINRAY_HD static auto dispatch_among(uint32_t index, Visit& visit) {
    if constexpr (is_compiled(Kind::features, compiled)) {
      if (index == size - 1 - sizeof...(Others)) return visit(Kind{});
    }
    return dispatch_among<compiled, Visit, Others...>(index, visit);
  }
};

}  // namespace twinray::kernel
