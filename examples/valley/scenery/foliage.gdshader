// A crown near the camera is left out, so that it never hides the player.
shader_type spatial;

#define CLEARS_WITHIN 5.0
#include "faceted.gdshaderinc"
