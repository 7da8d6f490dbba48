// Vectors with a ray in each lane, and how records get into them. Like every -inl.h file, this is included once for
// each of Highway's targets.

#if defined(TWINRAY_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINRAY_LANES_INL_H
#undef TWINRAY_LANES_INL_H
#else
#define TWINRAY_LANES_INL_H
#endif

#include <hwy/highway.h>

#include "render/cpu/stream/stream_traversal.h"

HWY_BEFORE_NAMESPACE();
namespace twinray::stream::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> floats;
inline constexpr hn::ScalableTag<uint32_t> words;
inline constexpr hn::ScalableTag<int32_t> integers;
inline constexpr uint32_t lanes = hn::MaxLanes(floats);

using Floats = hn::Vec<decltype(floats)>;
using Words = hn::Vec<decltype(words)>;
using Integers = hn::Vec<decltype(integers)>;
using FloatMask = hn::Mask<decltype(floats)>;
using WordMask = hn::Mask<decltype(words)>;

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }
HWY_INLINE Words all(uint32_t value) { return hn::Set(words, value); }
HWY_INLINE Words bits_of(Floats value) { return hn::BitCast(words, value); }

/// A Vec3 in each lane.
struct Vectors {
  Floats x, y, z;
};

HWY_INLINE Vectors select(FloatMask mask, const Vectors& yes, const Vectors& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

HWY_INLINE Floats least(const Vectors& v) { return hn::Min(v.x, hn::Min(v.y, v.z)); }
HWY_INLINE Floats greatest(const Vectors& v) { return hn::Max(v.x, hn::Max(v.y, v.z)); }

/// The main axis of each lane's ray.
struct MainAxis {
  FloatMask is_x, is_y;

  /// Returns the one of the three that belongs to this axis.
  HWY_INLINE Floats pick(Floats x, Floats y, Floats z) const {
    return hn::IfThenElse(is_x, x, hn::IfThenElse(is_y, y, z));
  }
  HWY_INLINE Vectors pick(const Vectors& x, const Vectors& y, const Vectors& z) const {
    return select(is_x, x, select(is_y, y, z));
  }

  /// As kernel::with_axis_last().
  HWY_INLINE Vectors put_last(const Vectors& v) const {
    return {pick(v.y, v.z, v.x), pick(v.z, v.x, v.y), pick(v.x, v.y, v.z)};
  }
};

/// A row of 16 bytes from each lane's record.
struct Row {
  Vectors xyz;
  Floats w;
};

/// Transposes the 4x4 matrix in each 128-bit block of four vectors.
HWY_INLINE Row transposed(Floats a, Floats b, Floats c, Floats d) {
  const Floats low_ac = hn::InterleaveLower(floats, a, c);
  const Floats low_bd = hn::InterleaveLower(floats, b, d);
  const Floats high_ac = hn::InterleaveUpper(floats, a, c);
  const Floats high_bd = hn::InterleaveUpper(floats, b, d);
  return {{hn::InterleaveLower(floats, low_ac, low_bd), hn::InterleaveUpper(floats, low_ac, low_bd),
           hn::InterleaveLower(floats, high_ac, high_bd)},
          hn::InterleaveUpper(floats, high_ac, high_bd)};
}

/// One record for each lane. Loading their rows whole and transposing those is much quicker than gathering each word.
template <typename Record>
class LaneRecords {
 public:
  /// Points each lane at the record with its index.
  HWY_INLINE void point_at(const Record* records, const uint32_t* indices) {
    for (uint32_t lane = 0; lane < lanes; ++lane)
      starts_[lane] = reinterpret_cast<const char*>(records + indices[lane]);
  }

  HWY_INLINE Row row_at(size_t offset) const {
    return transposed(blocks(floats, 0, offset), blocks(floats, 1, offset), blocks(floats, 2, offset),
                      blocks(floats, 3, offset));
  }

 private:
  /// Loads the rows of every fourth lane, one into each block.
  template <typename Tag>
  HWY_INLINE hn::Vec<Tag> blocks(Tag tag, size_t lane, size_t offset) const {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
      return hn::Load(tag, reinterpret_cast<const float*>(starts_[lane] + offset));
    } else {
      const hn::Half<Tag> half;
      return hn::Combine(tag, blocks(half, lane + hn::MaxLanes(half), offset), blocks(half, lane, offset));
    }
  }

  const char* starts_[lanes];
};

/// Prefetches a record that spans at most two cache lines.
template <typename Record>
HWY_INLINE void prefetch(const Record* record) {
  __builtin_prefetch(record);
  __builtin_prefetch(reinterpret_cast<const char*>(record + 1) - 1);
}

/// Returns a bit for each lane.
HWY_INLINE uint32_t bits_of(WordMask mask) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(words, mask, bytes.data());
  return uint32_t{bytes[0]} | uint32_t{bytes[1]} << 8;
}

/// Some of the lanes, to be written one after another. Highway 1.0 has CompressStore() for that, but it copies a table
/// at each call with AVX2, and takes an instruction that is very slow on Zen 4 with AVX-512.
class ChosenLanes {
 public:
  HWY_INLINE explicit ChosenLanes(WordMask mask) : mask_(mask), bits_(bits_of(mask)) {}

  HWY_INLINE uint32_t count() const { return count_bits(bits_); }

  /// It may write up to a whole vector.
  template <typename T>
  HWY_INLINE void store(hn::Vec<hn::ScalableTag<T>> vector, T* output) const {
    const hn::ScalableTag<T> tag;
    if constexpr (lanes > 8) {
      hn::StoreU(hn::Compress(vector, hn::RebindMask(tag, mask_)), tag, output);
    } else {
      const Words sources = all(set_bit_positions[bits_]) >> hn::ShiftLeft<2>(hn::Iota(words, 0));
      hn::StoreU(hn::TableLookupLanes(vector, hn::IndicesFromVec(tag, sources & all(7U))), tag, output);
    }
  }

 private:
  /// For each byte, the positions of its set bits, in four bits each.
  static constexpr std::array<uint32_t, 256> set_bit_positions = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
      for (uint32_t bit = 8; bit-- > 0;) table[byte] = (byte >> bit & 1) != 0 ? table[byte] << 4 | bit : table[byte];
    }
    return table;
  }();

  WordMask mask_;
  uint32_t bits_;
};

}  // namespace twinray::stream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
