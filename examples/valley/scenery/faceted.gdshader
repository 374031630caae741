shader_type spatial;

#include "faceted.gdshaderinc"
