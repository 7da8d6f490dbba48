#pragma once

#include "base/error.h"
#include "render/kernel/integrator/stage.h"

namespace twinray {

/// Makes the error for an index out of range. Its message names the stage, the buffer, the index, the pixel and the
/// sample. `other_buffer` is the buffer's name, if it is not one of the scene's arrays.
SampleError error_for(const kernel::Fault& fault, const kernel::SceneView& scene, std::string_view other_buffer = {});

}  // namespace twinray
