#include "app/viewer/ui/panels/field_help.h"

#include <algorithm>
#include <array>

namespace twinray::viewer {

FieldHelp help_for(std::string_view name) {
  static constexpr std::array known{
      FieldHelp{"aperture", "The radius of the lens, in metres. 0 keeps everything sharp"},
      FieldHelp{"blend", "The fraction of the cone over which the light fades out"},
      FieldHelp{"blur", "Shows the environment out of focus. Its light stays sharp"},
      FieldHelp{"camera_visible", "Whether the camera sees it. It gives light and shows in reflections either way"},
      FieldHelp{"casts_shadows", "Whether direct light can be blocked"},
      FieldHelp{"clearcoat", "A layer of varnish over the material"},
      FieldHelp{"emission", "The radiance that the surface gives"},
      FieldHelp{"exposure", "In stops. Each doubles the brightness"},
      FieldHelp{"f_stop", "The focal length divided by the diameter of the lens. A lower number blurs more", 8},
      FieldHelp{"far_plane", "In metres. The camera sees nothing beyond it", 1000},
      FieldHelp{"film_thickness", "In nanometres"},
      FieldHelp{"firefly_clamp", "The most that indirect light may add at one bounce. 0 is no limit"},
      FieldHelp{"focal_length", "In millimetres. It takes the place of the field of view", 50},
      FieldHelp{"focus_distance", "In metres, along the view axis"},
      FieldHelp{"focus_node", "The name of a node to keep in focus"},
      FieldHelp{"ground", "Projects the environment onto a floor, so that objects seem to stand in it"},
      FieldHelp{"holdout", "The camera sees the plain background here"},
      FieldHelp{"ies", "An IES file, which gives the intensity by direction"},
      FieldHelp{"ior", "The index of refraction: 1.33 for water, 1.5 for glass"},
      FieldHelp{"iridescence", "The colours of a thin film, as on a soap bubble"},
      FieldHelp{"light_group", "Its lights get a layer of this name in the pass light_groups"},
      FieldHelp{"max_bounces", "0 shows only what gives light, and 1 gives direct light"},
      FieldHelp{"metallic", "0 for paint, plastic or cloth, and 1 for bare metal"},
      FieldHelp{"opacity", "Below 1, rays pass the surface unbent. For glass, use transmission"},
      FieldHelp{"power", "In watts of radiant power", 100},
      FieldHelp{"radius", "In metres. A larger light casts softer shadows"},
      FieldHelp{"range", "In metres. The light fades to nothing there", 10},
      FieldHelp{"roughness", "0 is polished, and 1 is matte"},
      FieldHelp{"sensor_size", "In millimetres, along the longer side of the image"},
      FieldHelp{"shadow_catcher", "The camera sees the background here, with the shadows of everything else"},
      FieldHelp{"sheen", "The soft glow of cloth at its edges"},
      FieldHelp{"shutter", "How long the shutter is open, in frames. 0 gives no motion blur"},
      FieldHelp{"specular", "Scales the reflection of a surface that is not metal"},
      FieldHelp{"spp", "Samples per pixel. Four times as many halve the noise"},
      FieldHelp{"spread", "The full angle of the beam, as with the grid of a softbox"},
      FieldHelp{"temperature", "In kelvins: 2700 for a bulb, 6500 for daylight", 6500},
      FieldHelp{"thin", "The surface is a sheet, such as a window pane, and not the boundary of a solid"},
      FieldHelp{"transmission", "1 makes it glass"},
      FieldHelp{"transparent", "Leaves out the background, and gives saved images alpha"},
      FieldHelp{"white_balance", "The colour temperature that is to look neutral, in kelvins", 6500},
  };
  const auto* found = std::ranges::find(known, name, &FieldHelp::name);
  return found != known.end() ? *found : FieldHelp{name};
}

}  // namespace twinray::viewer
