#pragma once

#include "render/debug/fault.h"
#include "render/debug/path_record.h"
#include "render/kernel/film/film_view.h"

// The path tracer once more, for the host, with every index checked. It is compiled into a namespace of its own, where
// the kernel's types have twins of the same layout; C linkage lets these functions be called with either.

extern "C" {

/// Fills in the result or the fault, and returns the rays.
uint32_t twinray_trace_checked(const twinray::kernel::SceneView& scene, twinray::kernel::SampleId sample,
                               twinray::kernel::SampleResult& result, std::optional<twinray::kernel::Fault>& fault);

void twinray_record_checked(const twinray::kernel::SceneView& scene, twinray::kernel::SampleId sample,
                            twinray::kernel::PathRecord& record);

/// Shades a step of any device's again, to learn what it met. Returns false if the step leads out of an array.
bool twinray_recall_checked(const twinray::kernel::SceneView& scene, twinray::kernel::SampleId sample,
                            const twinray::kernel::Step& step, twinray::kernel::BounceRecord& bounce_record);
}
